(* A test of identities between rational functions, and of signs, by computation. *)

(* Horner's form: Next a b is a + x*b, where x is the first variable and a has only later ones. *)
Inductive poly := Coefficient (z : Z) | Next (a b : poly).

Fixpoint horner (l : list R) p :=
  match p with Coefficient z => IZR z | Next a b => horner (tl l) a + hd 0 l * horner l b end.

Definition next a b := match a, b with Coefficient _, Coefficient 0 => a | _, _ => Next a b end.

Lemma next_ok l a b : horner l (next a b) = horner (tl l) a + hd 0 l * horner l b.
Proof. destruct a, b as [[]|]; try reflexivity. cbn. ring. Qed.

Fixpoint shifted z p :=
  match p with Coefficient y => Coefficient (z + y) | Next a b => Next (shifted z a) b end.

Lemma shifted_ok z p : forall l, horner l (shifted z p) = IZR z + horner l p.
Proof. induction p; intro; cbn; [apply plus_IZR | rewrite IHp1; ring]. Qed.

Fixpoint poly_add p q := match p, q with
  | Coefficient z, _ => shifted z q
  | _, Coefficient z => shifted z p
  | Next a b, Next c d => next (poly_add a c) (poly_add b d) end.

Lemma poly_add_ok p : forall q l, horner l (poly_add p q) = horner l p + horner l q.
Proof.
  induction p; intros; [apply shifted_ok|].
  destruct q; cbn [poly_add]; rewrite ?shifted_ok, ?next_ok, ?IHp1, ?IHp2; cbn; ring.
Qed.

Fixpoint scaled z p :=
  match p with Coefficient y => Coefficient (z * y) | Next a b => next (scaled z a) (scaled z b) end.

Lemma scaled_ok z p : forall l, horner l (scaled z p) = IZR z * horner l p.
Proof. induction p; intro; cbn; [apply mult_IZR | rewrite next_ok, IHp1, IHp2; ring]. Qed.

Fixpoint poly_mul p q := match p with
  | Coefficient 0 => p
  | Coefficient 1 => q
  | Coefficient z => scaled z q
  | Next a b => poly_add
    ((fix first q := match q with
      | Coefficient z => next (scaled z a) (Coefficient 0)
      | Next c d => next (poly_mul a c) (first d) end) q)
    (next (Coefficient 0) (poly_mul b q)) end.

Lemma poly_mul_ok p : forall q l, horner l (poly_mul p q) = horner l p * horner l q.
Proof.
  induction p; intros.
  - destruct z as [|[]|]; try apply scaled_ok; cbn; ring.
  - cbn [poly_mul]. rewrite poly_add_ok, next_ok, IHp2.
    match goal with |- horner l ?f + _ = _ => assert (E : horner l f = horner (tl l) p1 * horner l q) end.
    { induction q; rewrite next_ok, ?scaled_ok, ?IHp1, ?IHq2; cbn; ring. }
    rewrite E. cbn. ring.
Qed.

Fixpoint poly_eq p q := match p, q with
  | Coefficient y, Coefficient z => (y =? z)%Z
  | Next a b, Next c d => if poly_eq b d then poly_eq a c else false
  | _, _ => false end.

Lemma poly_eq_ok p : forall q, poly_eq p q = true -> p = q.
Proof.
  induction p; intros [] E; try easy; cbn in E; [now apply f_equal, Z.eqb_eq|].
  destruct (poly_eq p2 b) eqn:F; [f_equal; auto | easy].
Qed.

Fixpoint generator i := match i with
  | O => Next (Coefficient 0) (Coefficient 1) | S j => Next (generator j) (Coefficient 0) end.

Lemma generator_ok i : forall l, horner l (generator i) = nth i l 0.
Proof. induction i; intros []; cbn; rewrite ?IHi; try destruct i; cbn; ring. Qed.

(* Products stay as lists of factors, so that what two of them share is never multiplied out. *)
Fixpoint product l ps := match ps with nil => 1 | p :: r => horner l p * product l r end.

Lemma product_app l ps qs : product l (ps ++ qs) = product l ps * product l qs.
Proof. induction ps; cbn; rewrite ?IHps; ring. Qed.

Definition expanded := fold_right poly_mul (Coefficient 1).

Lemma expanded_ok l ps : horner l (expanded ps) = product l ps.
Proof. induction ps; cbn; auto. rewrite poly_mul_ok. now f_equal. Qed.

Fixpoint without p qs := match qs with
  | nil => None | q :: r => if poly_eq p q then Some r else option_map (cons q) (without p r) end.

Lemma without_ok l p qs : forall r, without p qs = Some r -> product l qs = horner l p * product l r.
Proof.
  induction qs as [|q qs IH]; cbn; intros r E; [easy|]. destruct (poly_eq p q) eqn:F.
  - apply poly_eq_ok in F. congruence.
  - destruct (without p qs); inversion E. cbn. rewrite (IH _ eq_refl). ring.
Qed.

Fixpoint shared ps qs := match ps with
  | nil => (nil, nil, qs)
  | p :: r => match without p qs with
    | Some rest => let '(g, a, b) := shared r rest in (p :: g, a, b)
    | None => let '(g, a, b) := shared r qs in (g, p :: a, b) end end.

Lemma shared_ok l ps : forall qs, let '(g, a, b) := shared ps qs in
  product l ps = product l g * product l a /\ product l qs = product l g * product l b.
Proof.
  induction ps as [|p r IH]; intro qs; cbn; [split; ring|].
  destruct (without p qs) as [rest|] eqn:E; [rewrite (without_ok l _ _ _ E); specialize (IH rest) | specialize (IH qs)];
    destruct shared as [[g a] b], IH as [-> ->]; cbn; split; ring.
Qed.

Definition stands l x (f : list poly * list poly) :=
  product l (snd f) <> 0 /\ x * product l (snd f) = product l (fst f).

Definition vanishes (f : list poly * list poly) := existsb (poly_eq (Coefficient 0)) (fst f).

Lemma vanishes_ok l x f : stands l x f -> vanishes f = true -> x = 0.
Proof.
  intros [A B] C. apply (Rmult_eq_reg_r (product l (snd f))); auto. rewrite B, Rmult_0_l. clear A B.
  unfold vanishes in C. induction (fst f) as [|p r IH]; [easy|]. cbn [product].
  apply orb_prop in C. destruct C as [C|C]; [apply poly_eq_ok in C; subst; cbn | rewrite IH by auto]; ring.
Qed.

Definition fraction_add f g := if vanishes f then g else if vanishes g then f else
  let '(top, a, b) := shared (fst f) (fst g) in
  let '(bottom, c, d) := shared (snd f) (snd g) in
  (poly_add (expanded (d ++ a)) (expanded (c ++ b)) :: top, c ++ d ++ bottom).

Lemma fraction_add_ok l x y f g : stands l x f -> stands l y g -> stands l (x + y) (fraction_add f g).
Proof.
  intros F G. unfold fraction_add.
  destruct (vanishes f) eqn:V; [now rewrite (vanishes_ok _ _ _ F V), Rplus_0_l|].
  destruct (vanishes g) eqn:W; [now rewrite (vanishes_ok _ _ _ G W), Rplus_0_r|].
  pose proof (shared_ok l (fst f) (fst g)) as T. pose proof (shared_ok l (snd f) (snd g)) as B.
  destruct shared as [[top a] b], shared as [[bottom c] d], F as [F1 F2], G as [G1 G2], T as [T1 T2], B as [B1 B2].
  rewrite T1, T2, B1, B2 in *. apply Rmult_neq_0_reg in F1, G1. destruct F1, G1.
  split; cbn [fst snd product]; rewrite ?poly_add_ok, ?expanded_ok, !product_app; [auto with real|].
  transitivity (product l d * (product l top * product l a) + product l c * (product l top * product l b));
    [rewrite <- F2, <- G2|]; ring.
Qed.

Definition fraction_mul f g := let '(_, a, b) := shared (fst g ++ fst f) (snd g ++ snd f) in (a, b).

Lemma fraction_mul_ok l x y f g : stands l x f -> stands l y g -> stands l (x * y) (fraction_mul f g).
Proof.
  intros [F1 F2] [G1 G2]. unfold fraction_mul. pose proof (shared_ok l (fst g ++ fst f) (snd g ++ snd f)) as S.
  destruct shared as [[c a] b], S as [A B]. rewrite product_app in A, B.
  assert (N : product l c * product l b <> 0) by (rewrite <- B; auto with real).
  apply Rmult_neq_0_reg in N. destruct N. split; auto. apply (Rmult_eq_reg_l (product l c)); auto. cbn.
  transitivity (x * y * (product l c * product l b)); [|rewrite <- A, <- B, <- F2, <- G2]; ring.
Qed.

Fixpoint fraction_pow f n := match n with O => (nil, nil) | S m => fraction_mul (fraction_pow f m) f end.

Lemma fraction_pow_ok l x f n : stands l x f -> stands l (x ^ n) (fraction_pow f n).
Proof. intro. induction n; cbn; [split; cbn; lra|]. rewrite Rmult_comm. now apply fraction_mul_ok. Qed.

(* Var is for a member of the list that is a plain real, and Atom for any other. *)
Inductive expr := Const (p : Z) (q : positive) | Var (i : nat) | Atom (i : nat)
  | Add (a b : expr) | Mul (a b : expr) | Pow (a : expr) (k : Z).

Fixpoint member (l : list partial) i :=
  match l, i with nil, _ => num 0 | x :: _, O => x | _ :: r, S j => member r j end.

Fixpoint meaning l e := match e with
  | Const p q => ratio p q | Var i => num (value (member l i)) | Atom i => member l i
  | Add a b => meaning l a +! meaning l b | Mul a b => meaning l a *! meaning l b
  | Pow a k => meaning l a ^! num (IZR k) end.

Fixpoint fraction e := match e with
  | Const p 1 => (Coefficient p :: nil, nil)
  | Const p q => (Coefficient p :: nil, Coefficient (Zpos q) :: nil)
  | Var i | Atom i => (generator i :: nil, nil)
  | Add a b => fraction_add (fraction a) (fraction b)
  | Mul a b => fraction_mul (fraction a) (fraction b)
  | Pow a k => let f := fraction_pow (fraction a) (Z.abs_nat k) in if (k <? 0)%Z then (snd f, fst f) else f end.

Lemma fraction_ok l e : defined (meaning l e) -> stands (map value l) (value (meaning l e)) (fraction e).
Proof.
  assert (M : forall i, stands (map value l) (value (member l i)) (generator i :: nil, nil)).
  { split; cbn; [lra|]. rewrite generator_ok. f_equal. revert i. induction l; intros []; cbn; auto. }
  induction e; cbn [meaning fraction]; try (intros _; apply M).
  - intros _. assert (IZR (Zpos q) <> 0) by now apply not_0_IZR. destruct q; split; cbn; try lra; now field.
  - intros (A & B & _). apply fraction_add_ok; auto.
  - intros (A & B & _). apply fraction_mul_ok; auto.
  - intros (A & _ & B). apply power_domain in B. cbn [value ap2 num]. rewrite power_whole.
    pose proof (fraction_pow_ok _ _ _ (Z.abs_nat k) (IHe A)) as P. destruct k; try exact P.
    destruct B as [B|B]; [|lia]. apply (pow_nonzero _ (Pos.to_nat p)) in B. destruct P as [P Q].
    split; cbn in *; rewrite <- Q; [auto with real | now field].
Qed.

Definition identical a b := vanishes (fraction (Add a (Mul (Const (-1) 1) b))).

Lemma equal l a b : defined (meaning l a) -> defined (meaning l b) -> identical a b = true ->
  same (meaning l a) (meaning l b).
Proof.
  intros A B C. apply same_intro; auto.
  apply (vanishes_ok _ _ _ (fraction_ok l (Add a (Mul (Const (-1) 1) b)) ltac:(now repeat split))) in C.
  cbn in C. lra.
Qed.

Fixpoint occurs i e := match e with
  | Atom j => Nat.eqb i j | Add a b | Mul a b => occurs i a || occurs i b | Pow a _ => occurs i a | _ => false end.

(* Whether e is sure to be defined if the atoms of d are. *)
Fixpoint covers d e := match e with
  | Atom i => occurs i d | Add a b | Mul a b => covers d a && covers d b
  | Pow a k => covers d a && ((0 <=? k)%Z || match a with Const p _ => negb (p =? 0)%Z | _ => false end)
  | _ => true end.

Lemma covers_ok l d e : defined (meaning l d) -> covers d e = true -> defined (meaning l e).
Proof.
  intro D. induction e; cbn [covers]; try easy; rewrite ?andb_true_iff.
  - induction d; cbn [occurs]; try easy; rewrite ?orb_true_iff; cbn [meaning defined ap2] in *; try tauto.
    intro E. apply Nat.eqb_eq in E. now subst.
  - intros []. apply defined_add; auto.
  - intros []. apply defined_mul; auto.
  - intros [A B]. repeat split; auto. apply power_domain. apply orb_prop in B. destruct B; [right; lia|].
    destruct e; try easy. left. cbn [meaning]. rewrite ratio_value.
    apply Rmult_integral_contrapositive_currified; [|apply Rinv_neq_0_compat]; apply not_0_IZR; lia.
Qed.

Lemma rearrange l a b : covers a b && covers b a && identical a b = true -> same (meaning l a) (meaning l b).
Proof.
  rewrite !andb_true_iff. intros [[A B] C]. apply same_both; intro D; [|eauto using covers_ok].
  pose proof (covers_ok _ _ _ D A). split; auto. now apply equal.
Qed.

(* In a reason, Atom i stands for the i-th of some expressions whose signs are known. *)
Fixpoint all_hold l (known : list (signs * expr)) :=
  match known with nil => True | (s, e) :: r => sign s (meaning l e) /\ all_hold l r end.

Fixpoint follow known reason : option (signs * expr) :=
  let both join node a b := match a, b with
    | Some (s, c), Some (t, d) => Some (join s t, node c d) | _, _ => None end in
  match reason with
  | Const p _ => Some (constant_sign p, reason) | Var _ => Some (Any, reason) | Atom i => nth_error known i
  | Add a b => both plus Add (follow known a) (follow known b)
  | Mul a b => both times Mul (follow known a) (follow known b)
  | Pow a k => match follow known a with
    | Some (s, c) => if zero s && (k <? 0)%Z then None else Some (raised s k, Pow c k) | None => None end end.

Lemma follow_ok l known reason : all_hold l known ->
  match follow known reason with Some (s, e) => sign s (meaning l e) | None => True end.
Proof.
  intro K. induction reason; cbn [follow].
  - apply sign_ratio.
  - exact (conj I I).
  - revert i. induction known as [|[s e] r IH]; intros []; try exact I; [|apply IH]; apply K.
  - destruct (follow known reason1) as [[]|], (follow known reason2) as [[]|]; try exact I. now apply sign_add.
  - destruct (follow known reason1) as [[]|], (follow known reason2) as [[]|]; try exact I. now apply sign_mul.
  - destruct (follow known reason) as [[s e]|]; auto. destruct (_ && _) eqn:E; auto. now apply sign_raised.
Qed.

Definition justifies known reason s e :=
  match follow known reason with Some (t, d) => within t s && identical d e | None => false end.

Lemma derive l known reason s e : all_hold l known -> defined (meaning l e) ->
  justifies known reason s e = true -> sign s (meaning l e).
Proof.
  intros K D. apply (follow_ok _ _ reason) in K. unfold justifies. destruct follow as [[t d]|]; [|easy].
  rewrite andb_true_iff. intros [A B]. exact (weaken s (sign_same (equal l d e (sign_defined K) D B) K) A).
Qed.
