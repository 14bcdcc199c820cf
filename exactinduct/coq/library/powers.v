(* The laws of exponents hold for positive bases, and for nonzero ones with whole exponents. *)

Notation Rexp := Rtrigo_def.exp.

Definition Rpower b e := Rexp (e * ln b).

Lemma exp_ln x : 0 < x -> Rexp (ln x) = x.
Proof.
  intro X. unfold ln. destruct Rlt_dec as [P|N];
    [exact (proj2_sig (logarithm x P)) | destruct (N X)].
Qed.

Lemma exp_increasing x y : x < y -> Rexp x < Rexp y.
Proof.
  intro L. rewrite <- (Rplus_minus x y), exp_plus. rewrite <- (Rmult_1_r (Rexp x)) at 1.
  apply (Rmult_lt_compat_l _ _ _ (exp_pos x)). pose proof (exp_above (y - x)). lra.
Qed.

Lemma ln_exp x : ln (Rexp x) = x.
Proof.
  pose proof (exp_ln _ (exp_pos x)) as E. destruct (Rtotal_order (ln (Rexp x)) x) as [L|[L|L]];
    [|exact L|];
    apply exp_increasing in L; rewrite E in L; destruct (Rlt_irrefl _ L).
Qed.

Lemma ln_1 : ln 1 = 0.
Proof. rewrite <- exp_0. apply ln_exp. Qed.

Lemma ln_mult x y : 0 < x -> 0 < y -> ln (x * y) = ln x + ln y.
Proof.
  intros X Y. rewrite <- (ln_exp (ln x + ln y)), exp_plus, !exp_ln by assumption. reflexivity.
Qed.

Lemma ln_increasing x y : 0 < x -> x < y -> ln x < ln y.
Proof.
  intros X L. apply Rnot_le_lt. intros [N|N]; [apply exp_increasing in N | apply (f_equal Rexp) in
    N];
    rewrite !exp_ln in N; lra.
Qed.

Lemma Rpower_plus x y b : Rpower b (x + y) = Rpower b x * Rpower b y.
Proof. unfold Rpower. rewrite Rmult_plus_distr_r. apply exp_plus. Qed.

Lemma Rpower_mult b x y : Rpower (Rpower b x) y = Rpower b (x * y).
Proof. unfold Rpower. rewrite ln_exp, <- Rmult_assoc, (Rmult_comm y). reflexivity. Qed.

Lemma Rpower_1 b : 0 < b -> Rpower b 1 = b.
Proof. unfold Rpower. rewrite Rmult_1_l. apply exp_ln. Qed.

Lemma Rpower_mult_distr a b e : 0 < a -> 0 < b -> Rpower a e * Rpower b e = Rpower (a * b) e.
Proof.
  intros A B. unfold Rpower. rewrite (ln_mult _ _ A B), Rmult_plus_distr_l, exp_plus. reflexivity.
Qed.

Lemma powerRZ_Rpower b k : 0 < b -> powerRZ b k = Rpower b (IZR k).
Proof.
  intro B. assert (P : forall n, b ^ n = Rpower b (INR n)).
  { induction n; [unfold Rpower; rewrite Rmult_0_l, exp_0; reflexivity|].
    rewrite S_INR, Rpower_plus, (Rpower_1 _ B), <- IHn. apply Rmult_comm. }
  destruct k; [apply (P O) | |]; cbn [powerRZ]; rewrite P, INR_IZR_INZ, positive_nat_Z;
    [reflexivity|].
  unfold Rpower. rewrite <- exp_Ropp, Ropp_mult_distr_l. reflexivity.
Qed.

Definition lawful b e := defined b /\ defined e /\ (0 < value b \/ value b <> 0 /\ whole e).

Lemma lawful_positive {b e} : sign Gt0 b -> defined e -> lawful b e.
Proof. intros [] ?. repeat split; auto. Qed.

Lemma lawful_whole {b e} : sign Ne0 b -> whole e -> lawful b e.
Proof. intros [] W. repeat split; auto. apply W. Qed.

Lemma defined_power {b e} : lawful b e -> defined (b ^! e).
Proof.
  intros (B & E & [P|(N & _ & k & K)]); repeat split; auto; [now left|]. rewrite K.
  apply power_domain. now left.
Qed.

Lemma defined_natural_power {b e} : defined b -> whole e -> sign Ge0 e -> defined (b ^! e).
Proof.
  intros B (E & k & K) [_ P]. repeat split; auto. cbn in P. rewrite K in *. apply power_domain.
  auto using le_IZR.
Qed.

Lemma power_positive b e : 0 < b -> result2 power b e = Rpower b e.
Proof.
  intro B. cbn. destruct is_whole as [E|_]; [rewrite E at 2; now apply powerRZ_Rpower|].
  destruct Req_EM_T; [lra | reflexivity].
Qed.

Lemma power_zero e : 0 < e -> result2 power 0 e = 0.
Proof.
  intro P. cbn. destruct is_whole as [E|_]; [|now destruct Req_EM_T].
  rewrite E in P. apply lt_IZR in P. destruct Int_part; try easy. apply pow_i. lia.
Qed.

Lemma sign_power {b e} : sign Gt0 b -> defined e -> sign Gt0 (b ^! e).
Proof.
  intros B E. split; [now apply defined_power, lawful_positive|].
  cbn [value ap2]. rewrite power_positive by apply B. apply exp_pos.
Qed.

Lemma defined_root {b e} : sign Ge0 b -> sign Gt0 e -> defined (b ^! e).
Proof.
  intros [B [P|P]] [E Q]; repeat split; auto; [left | right; left]; auto. split; [|left]; auto.
Qed.

Lemma power_nonnegative {b e} : sign Ge0 b -> defined (b ^! e) -> sign Ge0 (b ^! e).
Proof.
  intros [_ B] D. split; auto. destruct D as (_ & _ & D). cbn [value ap2]. destruct B as [B|B].
  - rewrite power_positive by auto. left. apply exp_pos.
  - rewrite <- B in *. destruct D as [D|[[_ [D|D]]|[D _]]]; try lra; [rewrite power_zero by auto;
      now right|].
    rewrite <- D, power_whole. exact Rle_0_1.
Qed.

Lemma power_nonzero {b e} : sign Ne0 b -> defined (b ^! e) -> sign Ne0 (b ^! e).
Proof.
  intros [_ B] D. split; auto. cbn in *. destruct is_whole; [now apply powerRZ_NOR|].
  destruct Req_EM_T; [easy|]. apply Rgt_not_eq, exp_pos.
Qed.

Lemma nonzero_divisor b p : defined (b ^! num (IZR (Zneg p))) -> sign Ne0 b.
Proof. intros (B & _ & D). apply (power_domain _ (Zneg p)) in D. destruct D; [now split | lia]. Qed.

Lemma zero_power {e} : sign Gt0 e -> same (num 0 ^! e) (num 0).
Proof.
  intro E. apply same_intro; [apply defined_root; auto; split; cbn; auto;
    lra | exact I | apply power_zero, E].
Qed.

Lemma first_power x : same (x ^! num 1) x.
Proof.
  apply same_both; [intros [D _]; split; auto; cbn [value ap2 num]; rewrite power_whole;
    apply powerRZ_1|].
  intro. repeat split; auto. apply power_domain. now right.
Qed.

Lemma lawful_both {b e f} : lawful b e -> lawful b f ->
  0 < value b \/ value b <> 0 /\ whole e /\ whole f.
Proof. intros (_ & _ & [P|[N V]]) (_ & _ & [Q|[_ W]]); auto. Qed.

Lemma power_add {b e f} : lawful b e -> lawful b f -> same (b ^! (e +! f)) (b ^! e *! b ^! f).
Proof.
  intros E F. pose proof (defined_mul (defined_power E) (defined_power F)) as D.
  destruct (lawful_both E F) as [C|(N & V & W)], E as (B & E & _), F as (_ & F & _).
  - apply (same_intro _ _ (proj1 (sign_power (conj B C) (defined_add E F))) D).
    cbn [value ap2 add mul result2]. rewrite !(power_positive _ _ C). apply Rpower_plus.
  - apply (same_intro _ _ (defined_power (lawful_whole (conj B N) (whole_add V W))) D).
    cbn [value ap2 add mul result2]. destruct V as (_ & j & ->), W as (_ & k & ->).
    rewrite <- plus_IZR, !power_whole. exact (powerRZ_add _ _ _ N).
Qed.

Lemma powerRZ_twice b j k : b <> 0 -> powerRZ (powerRZ b j) k = powerRZ b (j * k).
Proof.
  intro B. pose proof (powerRZ_NOR b j B) as N. induction k using Z.peano_ind.
  - now rewrite Z.mul_0_r.
  - unfold Z.succ. rewrite Z.mul_add_distr_l, Z.mul_1_r, !powerRZ_add, powerRZ_1, IHk; auto.
  - apply (Rmult_eq_reg_r (powerRZ (powerRZ b j) 1)); [|now apply powerRZ_NOR].
    rewrite <- powerRZ_add, powerRZ_1, <- powerRZ_add by auto.
    replace (Z.pred k + 1)%Z with k by lia.
    rewrite IHk. f_equal. lia.
Qed.

Lemma power_mul {b e f} : lawful b e -> lawful b f -> same ((b ^! e) ^! f) (b ^! (e *! f)).
Proof.
  intros E F. pose proof (defined_power E) as D.
  destruct (lawful_both E F) as [C|(N & V & W)], E as (B & E & _), F as (_ & F & _).
  - pose proof (sign_power (conj B C) E) as P.
    apply (same_intro _ _ (proj1 (sign_power P F)) (proj1 (sign_power (conj B C)
      (defined_mul E F)))).
    destruct P as [_ P]. cbn [value ap2 mul result2] in *.
    rewrite (power_positive _ _ P), !(power_positive _ _ C). apply Rpower_mult.
  - apply (same_intro _ _ (defined_power (lawful_whole (power_nonzero (conj B N) D) W))
      (defined_power (lawful_whole (conj B N) (whole_mul V W)))).
    cbn [value ap2 mul result2]. destruct V as (_ & j & ->), W as (_ & k & ->).
    rewrite <- mult_IZR, !power_whole. exact (powerRZ_twice _ _ _ N).
Qed.

Lemma power_product {a b e} : lawful a e -> lawful b e -> same ((a *! b) ^! e) (a ^! e *! b ^! e).
Proof.
  intros E F. pose proof (defined_mul (defined_power E) (defined_power F)) as D.
  destruct E as (A & E & P), F as (B & _ & Q).
  assert (C : 0 < value a /\ 0 < value b \/ value a <> 0 /\ value b <> 0 /\ whole e)
    by (destruct P as [P|[]], Q as [Q|[]]; auto using Rgt_not_eq). clear P Q.
    apply same_intro; auto.
  - apply defined_power. repeat split; auto. cbn.
    destruct C as [[]|(? & ? & ?)]; auto using Rmult_lt_0_compat,
      Rmult_integral_contrapositive_currified.
  - cbn [value ap2 mul result2]. destruct C as [[]|(M & N & _ & k & ->)].
    + rewrite !power_positive by auto using Rmult_lt_0_compat. symmetry.
      now apply Rpower_mult_distr.
    + rewrite !power_whole. destruct k; cbn; rewrite ?Rpow_mult_distr; field.
      split; now apply pow_nonzero.
Qed.

Lemma root_power {b} d : sign Ge0 b -> same ((b ^! num (1 / IZR (Zpos d))) ^! num (IZR (Zpos d))) b.
Proof.
  intro B. assert (D : 0 < IZR (Zpos d)) by now apply IZR_lt.
  assert (E : 0 < 1 / IZR (Zpos d)) by now apply Rdiv_lt_0_compat; lra.
  apply same_intro; [|apply B|].
  - apply defined_natural_power; [now apply defined_root | apply whole_integer | now split;
      [|left]].
  - cbn [value ap2 num]. destruct B as [_ [B|<-]]; [|now rewrite !power_zero].
    rewrite (power_positive _ _ B), power_positive, Rpower_mult by apply exp_pos.
    replace (_ * _) with 1 by (field; lra). now apply Rpower_1.
Qed.

Lemma minus_one_square {e} : whole e -> same ((num (-1) ^! e) ^! num 2) (num 1).
Proof.
  intro W. assert (N : sign Ne0 (num (-1))) by (split; cbn; auto; lra).
  apply same_intro; [|exact I|].
  - exact (defined_natural_power (defined_power (lawful_whole N W)) (whole_integer 2)
      (conj I (IZR_le 0 2 ltac:(easy)))).
  - destruct W as (_ & k & K). cbn [value ap2 num].
    rewrite K, !power_whole, powerRZ_twice, Z.mul_comm, <- powerRZ_twice by apply N.
    replace (powerRZ (-1) 2) with 1 by (change (1 = (-1) ^ 2); ring). apply powerRZ_R1.
Qed.

Lemma power_of_one {e} : defined e -> same (num 1 ^! e) (num 1).
Proof.
  intro E. apply same_intro; [exact (defined_power (lawful_positive (conj I Rlt_0_1 :
    sign Gt0 (num 1)) E)) | exact I|].
  cbn [value ap2 num]. rewrite power_positive by exact Rlt_0_1. unfold Rpower.
  now rewrite ln_1, Rmult_0_r, exp_0.
Qed.
