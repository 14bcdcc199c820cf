(* Equivalence, signs, whole numbers and whole powers. *)

Definition same x y := (defined x <-> defined y) /\ (defined x -> value x = value y).

Record signs := Signs { below : bool; zero : bool; above : bool }.

Definition Lt0 := Signs true false false.

Definition Le0 := Signs true true false.

Definition Eq0 := Signs false true false.

Definition Ge0 := Signs false true true.

Definition Gt0 := Signs false false true.

Definition Ne0 := Signs true false true.

Definition Any := Signs true true true.

Definition allows s r :=
  if below s then if zero s then if above s then True else r <= 0 else if above s then r <> 0 else r < 0
  else if zero s then if above s then 0 <= r else r = 0 else if above s then 0 < r else False.

Definition sign s x := defined x /\ allows s (value x).

Definition ratio p q := num (match q with xH => IZR p | _ => IZR p / IZR (Zpos q) end).

Notation "x +! y" := (ap2 add x y) (at level 50, left associativity).

Notation "x -! y" := (ap2 add x (ap2 mul (num (-1)) y)) (at level 50, left associativity).

Notation "x *! y" := (ap2 mul x y) (at level 40, left associativity).

Notation "x ^! y" := (ap2 power x y) (at level 30).

Lemma refl x : same x x.
Proof. now split. Qed.

Lemma sym {x y} : same x y -> same y x.
Proof. intros [[A B] C]. repeat split; auto. symmetry; auto. Qed.

Lemma trans {x y z} : same x y -> same y z -> same x z.
Proof. intros [[A B] C] [[D E] F]. repeat split; auto. intro; rewrite C; auto. Qed.

Lemma same_intro x y : defined x -> defined y -> value x = value y -> same x y.
Proof. now repeat split. Qed.

Lemma same_both x y : (defined x -> defined y /\ value x = value y) -> (defined y -> defined x) -> same x y.
Proof. intros A B. repeat split; auto; apply A. Qed.

Lemma cong1 f {x x'} : same x x' -> same (ap1 f x) (ap1 f x').
Proof. intros [[A B] C]. apply same_both; intros [D E]; cbn; [rewrite <- C | rewrite C]; auto. Qed.

Lemma cong2 f {x x' y y'} : same x x' -> same y y' -> same (ap2 f x y) (ap2 f x' y').
Proof.
  intros [[A B] C] [[D E] F].
  apply same_both; intros (I & J & K); cbn; [rewrite <- C, <- F | rewrite C, F]; auto 6.
Qed.

Lemma num_value {x} : defined x -> same (num (value x)) x.
Proof. now repeat split. Qed.

Lemma given_same {P : Prop} x : P -> same (given P x) x.
Proof. intro. apply same_both; cbn; tauto. Qed.

Lemma defined_same {x y} : same x y -> defined x -> defined y.
Proof. now intros [[A _] _]. Qed.

Lemma sign_same {s x y} : same x y -> sign s x -> sign s y.
Proof. intros [[A _] C] [D E]. split; [|rewrite <- C]; auto. Qed.

Lemma whole_same {x y} : same x y -> whole x -> whole y.
Proof. intros [[A _] C] [D E]. split; [|rewrite <- C]; auto. Qed.

Lemma defined_num x : defined (num x).
Proof. exact I. Qed.

Lemma defined_ratio p q : defined (ratio p q).
Proof. exact I. Qed.

Lemma defined_add {x y} : defined x -> defined y -> defined (x +! y).
Proof. now repeat split. Qed.

Lemma defined_mul {x y} : defined x -> defined y -> defined (x *! y).
Proof. now repeat split. Qed.

Lemma defined_argument f {x} : defined (ap1 f x) -> defined x.
Proof. now intros []. Qed.

Lemma defined_left f {x y} : defined (ap2 f x y) -> defined x.
Proof. now intros []. Qed.

Lemma defined_right f {x y} : defined (ap2 f x y) -> defined y.
Proof. now intros (_ & A & _). Qed.

Lemma sign_defined {s x} : sign s x -> defined x.
Proof. now intros []. Qed.

Lemma sign_any {x} : defined x -> sign Any x.
Proof. now split. Qed.

Lemma allows_cases s r : allows s r <->
  r < 0 /\ below s = true \/ r = 0 /\ zero s = true \/ 0 < r /\ above s = true.
Proof.
  split.
  - destruct (Rtotal_order r 0) as [A|[A|A]]; [left | right; left | right; right];
      (split; [exact A|]); destruct s as [[] [] []]; try reflexivity; cbn in *; lra.
  - destruct s as [a b c]; cbn. intros [[A ->]|[[A ->]|[A ->]]]; unfold allows; cbn;
      repeat match goal with |- context [if ?b then _ else _] => destruct b end; auto with real.
Qed.

Ltac each_sign H := apply allows_cases in H; destruct H as [[? H]|[[? H]|[? H]]].

Definition within s t := implb (below s) (below t) && implb (zero s) (zero t) && implb (above s) (above t).

Lemma allows_within s t r : within s t = true -> allows s r -> allows t r.
Proof.
  unfold within. rewrite !andb_true_iff. intros [[A B] C] D. apply allows_cases.
  each_sign D; rewrite D in *; auto.
Qed.

Lemma weaken {s x} t : sign s x -> within s t = true -> sign t x.
Proof. intros [A B] C. split; eauto using allows_within. Qed.

Lemma meet {s t x} u : sign s x -> sign t x ->
  within (Signs (below s && below t) (zero s && zero t) (above s && above t)) u = true -> sign u x.
Proof.
  intros [A B] [_ C]. apply weaken. split; auto. apply allows_cases; cbn.
  each_sign B; each_sign C; rewrite B, C; auto; exfalso; lra.
Qed.

Lemma contradiction {s t x} : sign s x -> sign t x ->
  below s && below t || zero s && zero t || above s && above t = false -> False.
Proof.
  intros A B C. rewrite !orb_false_iff in C. destruct C as [[C D] E].
  apply (meet (Signs false false false) A B). now rewrite C, D, E.
Qed.

Lemma by_cases {P : Prop} {x} s t : defined x -> (sign s x -> P) -> (sign t x -> P) ->
  within (Signs (negb (below s)) (negb (zero s)) (negb (above s))) t = true -> P.
Proof.
  intros D A B C. enough (E : sign s x \/ sign (Signs (negb (below s)) (negb (zero s)) (negb (above s))) x)
    by (destruct E; eauto using weaken).
  unfold sign. rewrite !allows_cases; cbn.
  destruct (Rtotal_order (value x) 0) as [E|[E|E]]; [destruct (below s) | destruct (zero s) | destruct (above s)]; auto 7.
Qed.

Definition plus s t := Signs (below s || below t)
  (zero s && zero t || below s && above t || above s && below t) (above s || above t).

Definition times s t := Signs (below s && above t || above s && below t)
  (zero s || zero t) (below s && below t || above s && above t).

Lemma allows_plus s t a b : allows s a -> allows t b -> allows (plus s t) (a + b).
Proof.
  intros A B. apply allows_cases; cbn.
  destruct (Rtotal_order (a + b) 0) as [C|[C|C]]; [left | right; left | right; right]; (split; [exact C|]);
    each_sign A; each_sign B; rewrite ?A, ?B; cbn; rewrite ?orb_true_r; try reflexivity; exfalso; lra.
Qed.

Lemma allows_times s t a b : allows s a -> allows t b -> allows (times s t) (a * b).
Proof.
  intros A B. apply allows_cases; cbn.
  each_sign A; each_sign B; subst; rewrite ?A, ?B, ?Rmult_0_l, ?Rmult_0_r; cbn; rewrite ?orb_true_r; auto;
    [right; right | left | left | right; right]; split; auto; nra.
Qed.

Lemma ratio_value p q : value (ratio p q) = IZR p / IZR (Zpos q).
Proof. destruct q; cbn; auto. field. Qed.

Lemma floor_IZR k : Int_part (IZR k) = k.
Proof. unfold Int_part. rewrite <- (tech_up _ (k + 1)); [lia | |]; rewrite plus_IZR; lra. Qed.

Lemma if_whole {A} k (a b : A) : (if is_whole (IZR k) then a else b) = a.
Proof. destruct is_whole as [|N]; auto. now rewrite floor_IZR in N. Qed.

Lemma count_IZR k : count (IZR k) = Z.to_nat k.
Proof. unfold count. now rewrite floor_IZR. Qed.

Lemma whole_integer k : whole (num (IZR k)).
Proof. split; cbn; eauto. Qed.

Lemma whole_add {x y} : whole x -> whole y -> whole (x +! y).
Proof. intros [A [a B]] [C [b D]]. repeat split; auto. exists (a + b)%Z. cbn. now rewrite B, D, plus_IZR. Qed.

Lemma whole_mul {x y} : whole x -> whole y -> whole (x *! y).
Proof. intros [A [a B]] [C [b D]]. repeat split; auto. exists (a * b)%Z. cbn. now rewrite B, D, mult_IZR. Qed.

Lemma whole_value {x} : whole x -> whole (num (value x)).
Proof. intros [_ A]. now split. Qed.

(* A whole number above -1 is at least 0. *)
Lemma round_up {x} : whole x -> sign Gt0 (x +! num 1) -> sign Ge0 x.
Proof.
  intros [A [k B]] [_ C]. split; auto. cbn in *. rewrite B in *.
  rewrite <- plus_IZR in C. apply lt_IZR in C. apply IZR_le. lia.
Qed.

Lemma power_whole b k : result2 power b (IZR k) = powerRZ b k.
Proof. cbn. now rewrite if_whole, floor_IZR. Qed.

Lemma power_domain b k : domain2 power b (IZR k) <-> b <> 0 \/ (0 <= k)%Z.
Proof.
  cbn. split.
  - intros [A|[[_ A]|[A _]]]; auto using le_IZR with real.
  - intro A. pose proof (whole_integer k).
    destruct (Rtotal_order b 0) as [B|[B|B]]; auto. destruct A; [tauto | auto using IZR_le].
Qed.

Definition raised s k :=
  if (k =? 0)%Z then Gt0 else if Z.even k then Signs false (zero s) (below s || above s) else s.

Lemma allows_raised s b k : allows s b -> b <> 0 \/ (0 <= k)%Z -> allows (raised s k) (powerRZ b k).
Proof.
  intros A D. unfold raised. destruct (Z.eqb_spec k 0) as [->|N]; [exact Rlt_0_1|].
  apply allows_cases. each_sign A.
  - assert (P : 0 < powerRZ b (2 * Z.div2 k)).
    { rewrite <- Z.add_diag, powerRZ_add by lra. apply Rsqr_pos_lt, powerRZ_NOR. lra. }
    rewrite <- Z.negb_odd. pose proof (Z.div2_odd k) as E. destruct (Z.odd k); cbn [negb Z.b2z] in *; rewrite E.
    + left. rewrite powerRZ_add, powerRZ_1 by lra. split; auto. nra.
    + right; right. rewrite Z.add_0_r. cbn [above]. now rewrite A.
  - right; left. split; [|now destruct (Z.even k)].
    subst b. destruct k; try (destruct D; [lra | lia]). apply pow_i. lia.
  - right; right. split; [now apply powerRZ_lt|]. destruct (Z.even k); cbn; rewrite A; auto with bool.
Qed.

Lemma sign_add {s t x y} : sign s x -> sign t y -> sign (plus s t) (x +! y).
Proof. intros [A B] [C D]. exact (conj (defined_add A C) (allows_plus _ _ _ _ B D)). Qed.

Lemma sign_mul {s t x y} : sign s x -> sign t y -> sign (times s t) (x *! y).
Proof. intros [A B] [C D]. exact (conj (defined_mul A C) (allows_times _ _ _ _ B D)). Qed.

Lemma sign_raised {s x} k : sign s x -> zero s && (k <? 0)%Z = false -> sign (raised s k) (x ^! num (IZR k)).
Proof.
  intros [A B] E. assert (D : value x <> 0 \/ (0 <= k)%Z).
  { each_sign B; auto using Rlt_not_eq, Rgt_not_eq. rewrite B in E. right. now apply Z.ltb_ge. }
  split; [repeat split; auto; now apply power_domain|].
  cbn [value ap2 num]. rewrite power_whole. now apply allows_raised.
Qed.

Definition constant_sign p := Signs (p <? 0)%Z (p =? 0)%Z (0 <? p)%Z.

Lemma sign_ratio p q : sign (constant_sign p) (ratio p q).
Proof.
  split; [exact I|]. rewrite ratio_value.
  assert (Q : allows Gt0 (/ IZR (Zpos q))) by now apply Rinv_0_lt_compat, IZR_lt.
  assert (P : allows (constant_sign p) (IZR p)) by (destruct p; [easy | now apply IZR_lt | now apply IZR_lt]).
  generalize (allows_times _ _ _ _ P Q). now destruct p.
Qed.

Lemma whole_power {x} p : whole x -> whole (x ^! num (IZR (Zpos p))).
Proof.
  intros [A [a B]]. split.
  - repeat split; auto. apply power_domain. right; lia.
  - eexists. cbn [value ap2 num]. rewrite power_whole, B. apply pow_IZR.
Qed.

Lemma compare_sign (holds : R -> R -> Prop) s x y :
  (forall a b, holds a b <-> allows s (a + -1 * b)) -> compare holds x y <-> sign s (x -! y).
Proof. intro A. unfold compare, sign. cbn [defined value ap2 add mul num domain2 result2]. rewrite A. tauto. Qed.

Lemma compare_Eq0 x y : compare eq x y <-> sign Eq0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma compare_Ne0 x y : compare (fun a b => a <> b) x y <-> sign Ne0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma compare_Lt0 x y : compare Rlt x y <-> sign Lt0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma compare_Le0 x y : compare Rle x y <-> sign Le0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma compare_Gt0 x y : compare Rgt x y <-> sign Gt0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma compare_Ge0 x y : compare Rge x y <-> sign Ge0 (x -! y).
Proof. apply compare_sign. cbn. split; lra. Qed.

Lemma equation x y : sign Eq0 (x -! y) -> same x y.
Proof. intros [(A & (_ & B & _) & _) C]. apply same_intro; auto. cbn in C. lra. Qed.

Lemma difference {x y} : same x y -> defined x -> sign Eq0 (x -! y).
Proof. intros [[A _] B] C. repeat split; auto. cbn. rewrite B by auto. ring. Qed.

Lemma subtract {s t u} x m d : sign s (x -! m *! d) -> sign t m -> sign u d ->
  forall v, within (plus s (times t u)) v = true -> sign v x.
Proof.
  intros [[A _] B] [_ C] [_ D] v. apply weaken. split; auto.
  replace (value x) with (value (x -! m *! d) + value m * value d) by (cbn; ring).
  auto using allows_plus, allows_times.
Qed.

Lemma nonzero_factor x y : sign Ne0 (x *! y) -> sign Ne0 x.
Proof. intros [[A _] B]. split; auto. intro C. apply B. cbn. rewrite C. ring. Qed.

Lemma quotient {P : Prop} {x} d : defined x ->
  (forall q, whole (num q) -> sign Ge0 (x -! num q *! num (IZR (Zpos d))) ->
    sign Lt0 (x -! num q *! num (IZR (Zpos d)) -! num (IZR (Zpos d))) -> P) -> P.
Proof.
  intros A C. assert (D : 0 < IZR (Zpos d)) by now apply IZR_lt. pose (y := value x / IZR (Zpos d)).
  assert (E : value x = y * IZR (Zpos d)) by (unfold y; field; lra). destruct (base_Int_part y).
  apply (C (IZR (Int_part y)) (whole_integer _)); repeat split; auto; cbn; nra.
Qed.

(* Induction on a whole measure that is not negative. *)
Lemma descent (P : R -> Prop) :
  (forall m, (forall x, whole x -> sign Ge0 x -> sign Gt0 (num m -! x) -> P (value x)) -> P m) -> forall m, P m.
Proof.
  intro A. assert (B : forall k, (0 <= k)%Z -> P (IZR k)).
  { apply Z_lt_induction. intros k IH. apply A. intros x [_ [j E]] [_ L] [_ U]. cbn in L, U.
    rewrite E in *. apply IH. split; [apply le_IZR | apply lt_IZR]; lra. }
  intro m. apply A. intros x [_ [j E]] [_ L] _. cbn in L. rewrite E in *. now apply B, le_IZR.
Qed.
