(* The gamma function, rising factorials and binomial coefficients. *)

Lemma defined_rgamma {x} : defined x -> defined (ap1 rgamma x).
Proof. now split. Qed.

Lemma power_inverse b : result2 power b (-1) = / b.
Proof. rewrite power_whole. exact (f_equal Rinv (Rmult_1_r b)). Qed.

Lemma gamma_inverse x : same (ap1 gamma x) (ap1 rgamma x ^! num (-1)).
Proof.
  apply same_both.
  - intros [D N]. split; [repeat split; auto; apply power_domain; now left|].
    cbn [value ap2 num]. now rewrite power_inverse.
  - intro D. apply nonzero_divisor in D. split; apply D.
Qed.

Lemma defined_gamma {x} : sign Ne0 (ap1 rgamma x) -> defined (ap1 gamma x).
Proof. intro N. split; apply N. Qed.

Lemma rgamma_positive {x} : sign Gt0 x -> sign Gt0 (ap1 rgamma x).
Proof. intros []. repeat split; auto. now apply rg_positive. Qed.

Lemma rgamma_step x : same (ap1 rgamma x) (x *! ap1 rgamma (x +! num 1)).
Proof. apply same_both; intros []; repeat split; auto. apply rg_step. Qed.

Lemma rgamma_back {x} : sign Ne0 x -> same (ap1 rgamma (x +! num 1))
  (x ^! num (-1) *! ap1 rgamma x).
Proof.
  intros [D N]. apply same_intro; repeat split; auto; [apply power_domain; now left|].
  cbn [value ap2 num]. rewrite power_inverse. cbn. rewrite (rg_step (value x)). now field.
Qed.

Lemma rgamma_one : same (ap1 rgamma (num 1)) (num 1).
Proof. apply same_intro; repeat split. exact rg_one. Qed.

Lemma root_pi_positive : 0 < sqrt PI.
Proof. apply sqrt_lt_R0, PI_RGT_0. Qed.

Lemma pi_gamma : same pi (ap1 gamma (num (1 / 2)) ^! num 2).
Proof.
  pose proof root_pi_positive. apply same_intro; repeat split.
  - apply Rgt_not_eq, rg_positive. cbn. lra.
  - apply power_domain. now right.
  - cbn [value ap2 num]. rewrite power_whole. change (PI = (/ rg (1 / 2)) ^ 2). rewrite rg_half.
    rewrite <- (sqrt_sqrt PI) at 1 by apply Rlt_le, PI_RGT_0. field. lra.
Qed.

Lemma rg_rising n : forall x, rg x = rising x n * rg (x + INR n).
Proof.
  induction n; intro; [cbn; rewrite Rplus_0_r; ring|]. rewrite rg_step, IHn, S_INR. cbn [rising].
  replace (x + 1 + INR n) with (x + (INR n + 1)) by ring. ring.
Qed.

Lemma count_value k : (0 <= k)%Z -> INR (Z.to_nat k) = IZR k.
Proof. intro. now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

Lemma rg_pole k : (k <= 0)%Z -> rg (IZR k) = 0.
Proof.
  intro. rewrite (rg_rising (Z.to_nat (- k))), count_value, opp_IZR, Rplus_opp_r, rg_step by lia.
  ring.
Qed.

Lemma rgamma_pole {x} : whole x -> sign Le0 x -> same (ap1 rgamma x) (num 0).
Proof.
  intros [D [k K]] [_ L]. apply same_intro; repeat split; auto. cbn in *. rewrite K in *.
  now apply rg_pole, le_IZR.
Qed.

Lemma rgamma_whole {x} : whole x -> sign Ge0 (ap1 rgamma x).
Proof.
  intros [D [k K]]. repeat split; auto. cbn. rewrite K.
  destruct (Z_lt_le_dec 0 k); [left; now apply rg_positive, IZR_lt | right; now rewrite rg_pole].
Qed.

(* Strictly between two whole numbers there is no pole. *)
Lemma rgamma_between w x : whole w -> sign Gt0 (x -! w) -> sign Lt0 (x -! w -! num 1) ->
  sign Ne0 (ap1 rgamma x).
Proof.
  intros [_ [k K]] [[D _] A] [_ B]. repeat split; auto. cbn in *. rewrite K in *. revert A B.
  generalize (value x). clear.
  induction k using (downward (-1)); intros y A B.
  - assert (0 <= IZR k) by (apply IZR_le; lia). apply Rgt_not_eq, rg_positive. lra.
  - apply IZR_le in H. rewrite rg_step. apply Rmult_integral_contrapositive_currified; [lra|].
    apply IHk; rewrite plus_IZR; lra.
Qed.

Lemma rising_last n : forall x, rising x (S n) = rising x n * (x + INR n).
Proof.
  induction n; intro; [cbn; ring|]. change (x * rising (x + 1)
    (S n) = x * rising (x + 1) n * (x + INR (S n))). rewrite IHn, S_INR. ring.
Qed.

Lemma rising_reflect n : forall x y, x + y + INR n = 1 -> rising x n = (-1) ^ n * rising y n.
Proof.
  induction n; intros x y E; [cbn; ring|]. rewrite S_INR in E. rewrite (rising_last n y). cbn.
  rewrite (IHn (x + 1) y) by lra. replace x with (- (y + INR n)) by lra. ring.
Qed.

(* At a whole k, the two products of the definition, of which one is empty. *)
Lemma rf_whole x k j : value k = IZR j ->
  let bottom := rising (value x + IZR j) (Z.to_nat (- j)) in
  ap2 rf x k = Partial (defined x /\ defined k /\ bottom <> 0) (rising (value x)
    (Z.to_nat j) / bottom).
Proof. intro K. unfold ap2. cbn. now rewrite K, !if_whole, <- opp_IZR, !count_IZR. Qed.

Lemma defined_rf {x k} : defined x -> whole k -> sign Ge0 k -> defined (ap2 rf x k).
Proof.
  intros X [D [j K]] [_ P]. rewrite (rf_whole x k j K). repeat split; auto. cbn in P.
  rewrite K in P. apply le_IZR in P.
  replace (Z.to_nat (- j)) with O by lia. exact R1_neq_R0.
Qed.

Lemma rf_gamma x k : sign Ne0 (ap1 rgamma (x +! k)) ->
  same (ap2 rf x k) (ap1 gamma (x +! k) *! ap1 rgamma x).
Proof.
  intros [[(X & K & _) _] N]. cbn in N. destruct (is_whole (value k)) as [E|E] eqn:W.
  2: { apply same_intro; repeat split; auto; cbn; rewrite W; auto. now field. }
  clear W. rewrite (rf_whole x k _ E). revert E. generalize (Int_part (value k)). intros j E.
  rewrite E in N.
  assert (F : rising (value x) (Z.to_nat j) * rg (value x + IZR j) =
    rising (value x + IZR j) (Z.to_nat (- j)) * rg (value x) /\ rising (value x + IZR j)
      (Z.to_nat (- j)) <> 0).
  { destruct (Z_lt_le_dec j 0).
    - replace (Z.to_nat j) with O by lia. revert N.
      rewrite (rg_rising (Z.to_nat (- j)) (value x + IZR j)), count_value, opp_IZR by lia.
      replace (value x + IZR j + - IZR j) with (value x) by ring. intro N.
      split; [cbn; ring | now apply Rmult_neq_0_reg in N].
    - replace (Z.to_nat (- j)) with O by lia. rewrite (rg_rising (Z.to_nat j)
        (value x)), count_value by lia. cbn. split; lra. }
  destruct F as [F B]. apply same_intro; repeat split; auto; cbn; rewrite E; auto.
  apply (Rmult_eq_reg_r (rg (value x + IZR j))); auto. unfold Rdiv.
  rewrite Rmult_comm, <- Rmult_assoc, (Rmult_comm (rg _)), F. now field.
Qed.

Lemma minus_one_power {k j} : defined k -> value k = IZR j ->
  defined (num (-1) ^! k) /\ value (num (-1) ^! k) = (-1) ^ Z.to_nat j / (-1) ^ Z.to_nat (- j).
Proof.
  intros D K. split; [repeat split; auto; rewrite K; apply power_domain; left; cbn; lra|].
  cbn [value ap2 num]. rewrite K, power_whole. destruct j; cbn; field. apply pow_nonzero. lra.
Qed.

Lemma rf_reflect {x k} : defined x -> whole k ->
  same (ap2 rf x k) (num (-1) ^! k *! ap2 rf (num 1 -! x -! k) k).
Proof.
  intros X [D [j K]]. destruct (minus_one_power D K) as [P V]. rewrite !(rf_whole _ k j K).
  revert P V.
  generalize (num (-1) ^! k). intros p P V. set (y := num 1 -! x -! k).
  assert (Y : defined y) by now repeat split.
  assert (E : value y = 1 - value x - IZR j) by (cbn; lra). clearbody y.
  assert (T : rising (value x) (Z.to_nat j) = (-1) ^ Z.to_nat j * rising (value y) (Z.to_nat j)).
  { destruct (Z_lt_le_dec j 0); [replace (Z.to_nat j) with O by lia; cbn; ring|].
    apply rising_reflect. rewrite count_value by lia. lra. }
  assert (B : rising (value x + IZR j) (Z.to_nat (- j)) = (-1) ^ Z.to_nat (- j) * rising (value y +
    IZR j) (Z.to_nat (- j))).
  { destruct (Z_lt_le_dec 0 j); [replace (Z.to_nat (- j)) with O by lia; cbn; ring|].
    apply rising_reflect. rewrite count_value, opp_IZR by lia. lra. }
  assert (N : (-1) ^ Z.to_nat (- j) <> 0) by (apply pow_nonzero; lra). rewrite T, B.
  apply same_both; cbn.
  - intros (_ & _ & F). apply Rmult_neq_0_reg in F. destruct F. repeat split; auto. rewrite V.
    now field.
  - intros (_ & (_ & _ & F) & _). auto using Rmult_integral_contrapositive_currified.
Qed.

Lemma rf_zero {x} : defined x -> same (ap2 rf x (num 0)) (num 1).
Proof.
  intro. rewrite (rf_whole x (num 0) 0 eq_refl). apply same_intro; cbn; repeat split; auto; lra.
Qed.

Lemma rf_step {x k} : defined x -> whole k -> sign Ge0 k ->
  same (ap2 rf x (k +! num 1)) (ap2 rf x k *! (x +! k)).
Proof.
  intros X [D [j K]] [_ P]. cbn in P. rewrite K in P. apply le_IZR in P.
  rewrite (rf_whole x k j K), (rf_whole x _ (j + 1)) by (cbn; now rewrite K, plus_IZR).
  replace (Z.to_nat (- j)) with O by lia. replace (Z.to_nat (- (j + 1))) with O by lia.
  replace (Z.to_nat (j + 1)) with (S (Z.to_nat j)) by lia. rewrite rising_last, count_value by auto.
  apply same_intro; cbn; repeat split; auto; lra || (rewrite K; field).
Qed.

Lemma rf_negative {x k} : defined x -> whole k -> sign Le0 k ->
  same (ap2 rf x k) (ap2 rf (x +! k) (num (-1) *! k) ^! num (-1)).
Proof.
  intros X [D [j K]] [_ P]. cbn in P. rewrite K in P. apply le_IZR in P.
  rewrite (rf_whole x k j K), (rf_whole _ (num (-1) *! k) (- j)) by (cbn; rewrite opp_IZR; lra).
  rewrite Z.opp_involutive. replace (Z.to_nat j) with O by lia. cbn [rising].
  change (value (x +! k)) with (value x + value k). rewrite K.
  apply same_both.
  - intros (_ & _ & N). split; [repeat split; auto; try exact R1_neq_R0; apply power_domain; left;
      cbn; lra|].
    cbn [value ap2 num]. rewrite power_inverse. cbn. now field.
  - intro N. apply nonzero_divisor in N. destruct N as [_ N]. repeat split; auto. cbn in N. lra.
Qed.

Lemma defined_binomial {x k} : defined x -> whole k -> defined (ap2 binomial x k).
Proof. intros X [D [j K]]. repeat split; auto. cbn. now rewrite K, if_whole. Qed.

Lemma binomial_negative {x k} : defined x -> whole k -> sign Lt0 k ->
  same (ap2 binomial x k) (num 0).
Proof.
  intros X W [_ N]. apply same_intro; [now apply defined_binomial | exact I|].
  destruct W as [_ [j K]].
  cbn in *. rewrite K in *. rewrite if_whole. now destruct Rlt_dec.
Qed.

Lemma binomial_value x j : result2 binomial x (IZR j) = rising (x - IZR j + 1)
  (Z.to_nat j) * rg (IZR j + 1).
Proof.
  cbn. rewrite if_whole, count_IZR. destruct Rlt_dec as [N|P].
  - apply lt_IZR in N. rewrite <- plus_IZR, rg_pole by lia. ring.
  - apply Rnot_lt_le, le_IZR in P. pose proof (rg_rising (Z.to_nat j) 1) as E.
    rewrite rg_one, count_value, Rplus_comm in E by auto. unfold Rdiv. f_equal.
    assert (N : rising 1 (Z.to_nat j) <> 0) by (intro Z; rewrite Z in E; lra).
    apply (Rmult_eq_reg_l _ _ _ (eq_trans (Rinv_r _ N) E) N).
Qed.

Lemma binomial_rf {x k} : defined x -> whole k -> sign Ge0 k ->
  same (ap2 binomial x k) (ap2 rf (x -! k +! num 1) k *! ap1 rgamma (k +! num 1)).
Proof.
  intros X W P. pose proof W as [D [j K]]. apply same_intro; [now apply defined_binomial | |].
  - apply defined_mul; [apply defined_rf; auto|]; now repeat split.
  - destruct P as [_ P]. cbn in P. rewrite K in P. apply le_IZR in P. rewrite (rf_whole _ k j K).
    replace (Z.to_nat (- j)) with O by lia. cbn [value ap2]. rewrite K, binomial_value. cbn.
    rewrite K.
    replace (value x + -1 * IZR j) with (value x - IZR j) by ring. field.
Qed.

Lemma defined_binomial_gamma {x k} : defined k -> sign Ne0 (ap1 rgamma (x +! num 1)) ->
  defined (ap2 binomial x k).
Proof. intros D [[[X _] _] N]. repeat split; auto. cbn. now destruct is_whole. Qed.

Lemma binomial_gamma {x k} : defined k -> sign Ne0 (ap1 rgamma (x +! num 1)) ->
  same (ap2 binomial x k) (ap1 gamma (x +! num 1) *! ap1 rgamma (k +! num 1) *! ap1 rgamma (x -! k
    +! num 1)).
Proof.
  intros D N. apply (same_intro _ _ (defined_binomial_gamma D N)).
  { pose proof (proj1 (proj1 (proj1 N))) as X.
    exact (defined_mul (defined_mul (defined_gamma N)
      (defined_rgamma (defined_add D (defined_num 1))))
      (defined_rgamma (defined_add (defined_add X (defined_mul (defined_num _) D))
        (defined_num 1)))). }
  destruct N as [_ N]. change (result2 binomial (value x)
    (value k) = / rg (value x + 1) * rg (value k + 1) * rg (value x + -1 * value k + 1)).
  revert N. cbn [allows Ne0 below zero above value ap1 ap2 rgamma add num result1 result2].
  generalize (value x), (value k). clear. intros x k N.
  replace (x + -1 * k) with (x - k) by ring. rewrite Rmult_assoc, Rmult_comm.
  destruct (is_whole k) as [E|E] eqn:W; [clear W | cbn; rewrite W; reflexivity].
  rewrite E. generalize (Int_part k). intro j. rewrite binomial_value.
  destruct (Z_lt_le_dec j 0) as [J|J].
  - rewrite <- plus_IZR, (rg_pole (j + 1) (Zlt_le_succ _ _ J)), !Rmult_0_l. apply Rmult_0_r.
  - rewrite (rg_rising (Z.to_nat j) (x - IZR j + 1)), (count_value _ J).
    replace (x - IZR j + 1 + IZR j) with (x + 1) by ring.
    rewrite !Rmult_assoc, (Rinv_r _ N), Rmult_1_r. apply Rmult_comm.
Qed.

Lemma binomial_reflect {x k} : defined x -> whole k ->
  same (ap2 binomial x k) (num (-1) ^! k *! ap2 binomial (k -! x -! num 1) k).
Proof.
  intros X W. pose proof W as [D [j K]]. destruct (minus_one_power D K) as [P V].
  apply same_intro; [now apply defined_binomial | apply defined_mul, defined_binomial; auto;
    now repeat split|].
  revert V. generalize (num (-1) ^! k). intros p V. cbn [value ap2 add mul num result2].
  rewrite V, K, !binomial_value.
  destruct (Z_lt_le_dec j 0); [rewrite <- plus_IZR, rg_pole by lia; ring|].
  replace (Z.to_nat (- j)) with O by lia.
  rewrite (rising_reflect _ _ (IZR j + -1 * value x + -1 * 1 - IZR j + 1)) by (rewrite count_value
    by auto; ring). field.
Qed.

Lemma binomial_zero {x} : defined x -> same (ap2 binomial x (num 0)) (num 1).
Proof.
  intro X. apply same_intro; [exact (defined_binomial X (whole_integer 0)) | exact I|].
  cbn [value ap2 num]. rewrite binomial_value, Rplus_0_l, rg_one. apply Rmult_1_r.
Qed.

Lemma gamma_positive {x} : sign Gt0 x -> sign Gt0 (ap1 gamma x).
Proof.
  intros [D P]. apply rg_positive in P. exact (conj (conj D (Rgt_not_eq _ _ P))
    (Rinv_0_lt_compat _ P)).
Qed.

Lemma gamma_nonzero x : defined (ap1 gamma x) -> sign Ne0 (ap1 gamma x).
Proof. intro D. exact (conj D (Rinv_neq_0_compat _ (proj2 D))). Qed.

(* The Taylor polynomials of the cosine at a/b, as a numerator over b^(2n) (2n)!. *)
Fixpoint cosine a b n : Z * Z := match n with
  | O => (1, 1)%Z
  | S m => let (p, q) := cosine a b m in let r :=
    (b * b * Z.of_nat (2 * n) * Z.of_nat (2 * n - 1))%Z in
    (p * r + (- a * a) ^ Z.of_nat n, q * r)%Z end.

Lemma cosine_ok a b n : IZR b <> 0 -> let (p, q) := cosine a b n in
  IZR q = IZR b ^ (2 * n) * INR (fact (2 * n)) /\ IZR p = cos_approx (IZR a / IZR b) n * IZR q.
Proof.
  intro B. induction n; [cbn; unfold cos_term; cbn; split; field|]. cbn [cosine].
  destruct cosine as [p q], IHn as [Q P].
  unfold cos_approx in *. cbn [sum_f_R0]. unfold cos_term at 2.
  rewrite plus_IZR, <- pow_IZR, !mult_IZR, <- !INR_IZR_INZ, P, Q.
  replace (2 * S n - 1)%nat with (S (2 * n)) by lia.
  replace (IZR (- a) * IZR a) with (-1 * IZR a ^ 2) by (rewrite opp_IZR; ring).
  unfold Rdiv. rewrite !Rpow_mult_distr, <- pow_mult, pow_inv.
  replace (2 * S n)%nat with (S (S (2 * n))) by lia.
  rewrite !fact_simpl, !mult_INR. cbn [pow]. split; [ring | field].
  repeat split; auto using INR_fact_neq_0, pow_nonzero; apply not_0_INR; discriminate.
Qed.

Lemma cosine_sign s a b n : (0 < b)%Z -> (let (p, q) := cosine a b n in 0 < q /\ 0 < s * p)%Z ->
  0 < IZR s * cos_approx (IZR a / IZR b) n.
Proof.
  intros B. generalize (cosine_ok a b n (Rgt_not_eq _ _ (IZR_lt _ _ B))). destruct cosine as [p q].
  intros [_ P] [Q S].
  apply IZR_lt in Q, S. rewrite mult_IZR, P in S. nra.
Qed.

(* 1/gamma(1/2), to 20 places. Half of pi is where the cosine changes sign. *)
Lemma rgamma_half : sign Gt0 (ap1 rgamma (num (1 / 2)) -! ratio 56418958354775628693
  100000000000000000000) /\
  sign Gt0 (ratio 56418958354775628697 100000000000000000000 -! ap1 rgamma (num (1 / 2))).
Proof.
  pose proof pi2_int as H. assert (T : PI / 2 = PI2) by (unfold PI; lra).
  assert (A : 157079632679489661923 / 100000000000000000000 < PI / 2).
  { apply Rnot_le_lt. intro N. refine (Rle_not_lt _ _ (cos_le_0 _ N _) _); [lra|].
    eapply Rlt_le_trans; [|apply (pre_cos_bound _ 7); lra]. rewrite <- Rmult_1_l.
    apply cosine_sign; vm_compute; auto. }
  assert (B : PI / 2 < 157079632679489661924 / 100000000000000000000).
  { apply Rnot_le_lt. intro N. refine (Rle_not_lt _ _ (cos_ge_0 _ _ N) _); [lra|].
    eapply Rle_lt_trans; [apply (pre_cos_bound _ 7); lra|].
    apply Ropp_lt_cancel. rewrite Ropp_0, <- (Rmult_1_l (cos_approx _ _)), Ropp_mult_distr_l.
    apply (cosine_sign (-1)); vm_compute; auto. }
  pose proof root_pi_positive as P. assert (E : rg (1 / 2) * rg (1 / 2) * PI = 1).
  { rewrite rg_half. rewrite <- (sqrt_sqrt PI) at 3 by lra. field. lra. }
  assert (Q : 0 < rg (1 / 2)) by (apply rg_positive; lra).
  assert (S : 1 / 3.14159265358979323848 < rg (1 / 2) * rg (1 / 2) < 1 / 3.14159265358979323846) by
    nra.
  clear - Q S. repeat split; cbn; nra.
Qed.
