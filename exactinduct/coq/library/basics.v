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
  if below s then if zero s then if above s then True else r <= 0 else if above s then r <> 0 else r
    < 0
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

Lemma same_both x y : (defined x -> defined y /\ value x = value y) -> (defined y ->
  defined x) -> same x y.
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

(* A real has one of three signs, and a set of signs allows it if it has that one. *)
Definition is_sign c r := match c with Lt => r < 0 | Eq => r = 0 | Gt => 0 < r end.

Definition has s c := match c with Lt => below s | Eq => zero s | Gt => above s end.

Lemma some_sign r : exists c, is_sign c r.
Proof. destruct (Rtotal_order r 0) as [A|[A|A]]; [exists Lt | exists Eq | exists Gt]; exact A. Qed.

Lemma allows_has c {r} s : is_sign c r -> has s c = true -> allows s r.
Proof.
  destruct c, s as [[] [] []]; intros A B; try discriminate B;
    first [exact I | exact A | exact (or_introl A) | exact (or_intror A) | exact (or_intror (eq_sym
      A))
      | exact (Rlt_not_eq _ _ A) | exact (Rgt_not_eq _ _ A)].
Qed.

Lemma has_allows {s r} : allows s r -> exists c, is_sign c r /\ has s c = true.
Proof.
  destruct s as [[] [] []]; intro A;
    [destruct (Rtotal_order r 0) as [B|[B|B]] | destruct A as [B|B] | destruct (Rdichotomy _ _ A) as
      [B|B]
    | rename A into B | destruct A as [B|B]; [|symmetry in B] | rename A into B | rename A into B |
      destruct A];
    first [exists Lt; exact (conj B eq_refl) | exists Eq; exact (conj B eq_refl) | exists Gt;
      exact (conj B eq_refl)].
Qed.

Lemma one_sign {c d r} : is_sign c r -> is_sign d r -> c = d.
Proof.
  destruct c, d; cbn; intros A B; try reflexivity; subst; exfalso;
    first [exact (Rlt_irrefl _ A) | exact (Rlt_irrefl _ B) | exact (Rlt_asym _ _ A B)].
Qed.

Definition within s t := implb (below s) (below t) && implb (zero s) (zero t) && implb (above s)
  (above t).

Lemma allows_within s t r : within s t = true -> allows s r -> allows t r.
Proof.
  intros W A. destruct (has_allows A) as (c & C & H). apply (allows_has c t C).
  apply andb_prop in W. destruct W as [W Z]. apply andb_prop in W. destruct W as [X Y].
  destruct c; cbn in H; [rewrite H in Y | rewrite H in X | rewrite H in Z]; assumption.
Qed.

Lemma weaken {s x} t : sign s x -> within s t = true -> sign t x.
Proof. intros [A B] C. exact (conj A (allows_within _ _ _ C B)). Qed.

Lemma meet {s t x} u : sign s x -> sign t x ->
  within (Signs (below s && below t) (zero s && zero t) (above s && above t)) u = true -> sign u x.
Proof.
  intros [A B] [_ C]. apply weaken. split; [exact A|].
  destruct (has_allows B) as (c & P & Q), (has_allows C) as (d & X & Y). destruct (one_sign P X).
  apply (allows_has c _ P). destruct c; exact (andb_true_intro (conj Q Y)).
Qed.

Lemma contradiction {s t x} : sign s x -> sign t x ->
  below s && below t || zero s && zero t || above s && above t = false -> False.
Proof.
  intros A B C. apply orb_false_elim in C. destruct C as [C E]. apply orb_false_elim in C.
  destruct C as [C D].
  apply (meet (Signs false false false) A B). rewrite C, D, E. reflexivity.
Qed.

Lemma by_cases {P : Prop} {x} s t : defined x -> (sign s x -> P) -> (sign t x -> P) ->
  within (Signs (negb (below s)) (negb (zero s)) (negb (above s))) t = true -> P.
Proof.
  intros D A B C. destruct (some_sign (value x)) as [c S]. destruct (has s c) eqn:H.
  - exact (A (conj D (allows_has c s S H))).
  - refine (B (conj D (allows_within _ _ _ C (allows_has c _ S _)))).
    destruct c; exact (f_equal negb H).
Qed.

Definition plus s t := Signs (below s || below t)
  (zero s && zero t || below s && above t || above s && below t) (above s || above t).

Definition times s t := Signs (below s && above t || above s && below t)
  (zero s || zero t) (below s && below t || above s && above t).

Lemma allows_plus s t a b : allows s a -> allows t b -> allows (plus s t) (a + b).
Proof.
  intros A B. destruct (has_allows A) as (c & P & X), (has_allows B) as (d & Q & Y), (some_sign (a +
    b)) as [e S].
  assert (E : match c, d with Eq, _ => is_sign d (a + b) | _, Eq | Lt, Lt | Gt, Gt => is_sign c (a +
    b) | _, _ => True end).
  { destruct c, d; cbn in P, Q |- *; subst; rewrite ?Rplus_0_l, ?Rplus_0_r; try assumption;
      try exact I; try reflexivity.
    - rewrite <- (Rplus_0_r 0). exact (Rplus_lt_compat _ _ _ _ P Q).
    - exact (Rplus_lt_0_compat _ _ P Q). }
  apply (allows_has e _ S). destruct c, d; try rewrite (one_sign S E); try destruct e;
    cbn in X, Y |- *;
    rewrite ?X, ?Y; cbn; rewrite ?orb_true_r; reflexivity.
Qed.

Lemma allows_times s t a b : allows s a -> allows t b -> allows (times s t) (a * b).
Proof.
  intros A B. destruct (has_allows A) as (c & P & X), (has_allows B) as (d & Q & Y).
  apply (allows_has match c, d with Eq, _ | _, Eq => Eq | Lt, Lt | Gt, Gt => Gt | _, _ => Lt end).
  - destruct c, d; cbn in P, Q |- *; subst; try apply Rmult_0_l; try apply Rmult_0_r.
    + rewrite <- (Rmult_0_r a). exact (Rmult_lt_gt_compat_neg_l _ _ _ P Q).
    + rewrite <- (Rmult_0_l b). exact (Rmult_lt_compat_r _ _ _ Q P).
    + rewrite <- (Rmult_0_r a). exact (Rmult_lt_compat_l _ _ _ P Q).
    + exact (Rmult_lt_0_compat _ _ P Q).
  - destruct c, d; cbn in X, Y |- *; rewrite ?X, ?Y; try reflexivity; apply orb_true_r.
Qed.

Lemma ratio_value p q : value (ratio p q) = IZR p / IZR (Zpos q).
Proof. destruct q; try reflexivity. unfold Rdiv. rewrite Rinv_1. symmetry. apply Rmult_1_r. Qed.

Lemma floor_IZR k : Int_part (IZR k) = k.
Proof. unfold Int_part. rewrite <- (tech_up _ (k + 1)); [lia | |]; rewrite plus_IZR; lra. Qed.

Lemma if_whole {A} k (a b : A) : (if is_whole (IZR k) then a else b) = a.
Proof. destruct is_whole as [|N]; auto. now rewrite floor_IZR in N. Qed.

Lemma count_IZR k : count (IZR k) = Z.to_nat k.
Proof. unfold count. now rewrite floor_IZR. Qed.

Lemma whole_integer k : whole (num (IZR k)).
Proof. split; cbn; eauto. Qed.

Lemma whole_add {x y} : whole x -> whole y -> whole (x +! y).
Proof.
  intros [A [a B]] [C [b D]]. repeat split; auto. exists (a + b)%Z. cbn. now rewrite B, D, plus_IZR.
Qed.

Lemma whole_mul {x y} : whole x -> whole y -> whole (x *! y).
Proof.
  intros [A [a B]] [C [b D]]. repeat split; auto. exists (a * b)%Z. cbn. now rewrite B, D, mult_IZR.
Qed.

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
  split.
  - intros [A|[[_ A]|[A _]]]; [left; exact (Rgt_not_eq _ _ A) | right; exact (le_IZR _ _ A) | left;
      exact (Rlt_not_eq _ _ A)].
  - intro A. destruct (Rtotal_order b 0) as [B|[B|B]]; [right; right | right; left | left; exact B].
    + exact (conj B (whole_integer k)).
    + destruct A as [A|A]; [destruct (A B) | exact (conj B (IZR_le _ _ A))].
Qed.

Definition raised s k :=
  if (k =? 0)%Z then Gt0 else if Z.even k then Signs false (zero s) (below s || above s) else s.

Lemma allows_raised s b k : allows s b -> b <> 0 \/ (0 <= k)%Z -> allows (raised s k) (powerRZ b k).
Proof.
  intros A D. unfold raised. destruct (Z.eqb_spec k 0) as [->|N]; [exact Rlt_0_1|].
  destruct (has_allows A) as ([] & B & H); cbn in B, H.
  - apply (allows_has Eq); [|destruct (Z.even k); exact H]. subst b.
    destruct D as [[]|D]; [reflexivity|].
    destruct k; [destruct (N eq_refl) | apply pow_i, Pos2Nat.is_pos | destruct (D eq_refl)].
  - pose proof (Rlt_not_eq _ _ B) as Z. assert (P : 0 < powerRZ b (2 * Z.div2 k)).
    { rewrite <- Z.add_diag, (powerRZ_add _ _ _ Z). exact (Rsqr_pos_lt _ (powerRZ_NOR _ _ Z)). }
    rewrite <- Z.negb_odd. pose proof (Z.div2_odd k) as E.
    destruct (Z.odd k); rewrite E, (powerRZ_add _ _ _ Z).
    + apply (allows_has Lt); [|exact H]. refine (allows_times Gt0 Lt0 _ _ P _).
      rewrite <- (Rmult_1_r b) in B. exact B.
    + apply (allows_has Gt); [exact (Rmult_lt_0_compat _ _ P Rlt_0_1) | cbn; rewrite H;
        reflexivity].
  - apply (allows_has Gt _ (powerRZ_lt _ k B)).
    destruct (Z.even k); cbn; rewrite H; [apply orb_true_r | reflexivity].
Qed.

Lemma sign_add {s t x y} : sign s x -> sign t y -> sign (plus s t) (x +! y).
Proof. intros [A B] [C D]. exact (conj (defined_add A C) (allows_plus _ _ _ _ B D)). Qed.

Lemma sign_mul {s t x y} : sign s x -> sign t y -> sign (times s t) (x *! y).
Proof. intros [A B] [C D]. exact (conj (defined_mul A C) (allows_times _ _ _ _ B D)). Qed.

Lemma sign_raised {s x} k : sign s x -> zero s && (k <? 0)%Z = false ->
  sign (raised s k) (x ^! num (IZR k)).
Proof.
  intros [A B] E. assert (D : value x <> 0 \/ (0 <= k)%Z).
  { destruct (has_allows B) as ([] & C & H); [right | left; exact (Rlt_not_eq _ _ C) | left;
      exact (Rgt_not_eq _ _ C)].
    cbn in H. rewrite H in E. apply Z.ltb_ge, E. }
  split; [exact (conj A (conj I (proj2 (power_domain _ _) D)))|].
  cbn [value ap2 num]. rewrite power_whole. exact (allows_raised _ _ _ B D).
Qed.

Definition constant_sign p := Signs (p <? 0)%Z (p =? 0)%Z (0 <? p)%Z.

Lemma sign_ratio p q : sign (constant_sign p) (ratio p q).
Proof.
  split; [exact I|]. rewrite ratio_value.
  assert (Q : allows Gt0 (/ IZR (Zpos q))) by now apply Rinv_0_lt_compat, IZR_lt.
  assert (P : allows (constant_sign p) (IZR p)) by (destruct p;
    [easy | now apply IZR_lt | now apply IZR_lt]).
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
Proof.
  intro A. split.
  - intros (X & Y & H). exact (conj (defined_add X (defined_mul (defined_num _) Y))
      (proj1 (A _ _) H)).
  - intros [(X & (_ & Y & _) & _) H]. exact (conj X (conj Y (proj2 (A _ _) H))).
Qed.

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
  intros [[A _] B] [_ C] [_ D] v. apply weaken. split; [exact A|].
  replace (value x) with (value (x -! m *! d) + value m * value d) by (cbn; ring).
  exact (allows_plus _ _ _ _ B (allows_times _ _ _ _ C D)).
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
  (forall m, (forall x, whole x -> sign Ge0 x -> sign Gt0 (num m -! x) -> P (value x)) -> P m) ->
    forall m, P m.
Proof.
  intro A. assert (B : forall k, (0 <= k)%Z -> P (IZR k)).
  { apply Z_lt_induction. intros k IH. apply A. intros x [_ [j E]] [_ L] [_ U]. cbn in L, U.
    rewrite E in *. apply IH. split; [apply le_IZR | apply lt_IZR]; lra. }
  intro m. apply A. intros x [_ [j E]] [_ L] _. cbn in L. rewrite E in *. now apply B, le_IZR.
Qed.
