(* A test of identities between rational functions, and of signs, by computation. *)

Lemma swap x y z : x * (y * z) = y * (x * z).
Proof. rewrite <- !Rmult_assoc, (Rmult_comm x). reflexivity. Qed.

(* Horner's form: Next a b is a + x*b, where x is the first variable and a has only later ones. *)
Inductive poly := Coefficient (z : Z) | Next (a b : poly).

Fixpoint horner (l : list R) p :=
  match p with Coefficient z => IZR z | Next a b => horner (tl l) a + hd 0 l * horner l b end.

Definition next a b := match a, b with Coefficient _, Coefficient 0 => a | _, _ => Next a b end.

Lemma next_ok l a b : horner l (next a b) = horner (tl l) a + hd 0 l * horner l b.
Proof.
  destruct a, b as [[]|]; try reflexivity. cbn [next horner]. rewrite Rmult_0_r, Rplus_0_r.
  reflexivity.
Qed.

Fixpoint shifted z p :=
  match p with Coefficient y => Coefficient (z + y) | Next a b => Next (shifted z a) b end.

Lemma shifted_ok z p : forall l, horner l (shifted z p) = IZR z + horner l p.
Proof.
  induction p; intro; cbn [shifted horner]; [apply plus_IZR | rewrite IHp1; apply Rplus_assoc].
Qed.

Fixpoint poly_add p q := match p, q with
  | Coefficient z, _ => shifted z q
  | _, Coefficient z => shifted z p
  | Next a b, Next c d => next (poly_add a c) (poly_add b d) end.

Lemma poly_add_ok p : forall q l, horner l (poly_add p q) = horner l p + horner l q.
Proof.
  induction p; intros; [apply shifted_ok|]. destruct q; [rewrite Rplus_comm;
    apply (shifted_ok z (Next p1 p2))|].
  cbn [poly_add horner]. rewrite next_ok, IHp1, IHp2. ring.
Qed.

Fixpoint scaled z p :=
  match p with Coefficient y => Coefficient (z * y) | Next a b => next (scaled z a)
    (scaled z b) end.

Lemma scaled_ok z p : forall l, horner l (scaled z p) = IZR z * horner l p.
Proof.
  induction p; intro; cbn [scaled horner]; [apply mult_IZR|].
  rewrite next_ok, IHp1, IHp2, Rmult_plus_distr_l. apply f_equal, swap.
Qed.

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
  - destruct z as [|[]|]; try apply scaled_ok; symmetry; [apply Rmult_0_l | apply Rmult_1_l].
  - cbn [poly_mul horner]. rewrite poly_add_ok, next_ok, IHp2, Rplus_0_l, Rmult_plus_distr_r,
      Rmult_assoc. f_equal.
    induction q; rewrite next_ok; cbn [horner].
    + rewrite scaled_ok, Rmult_0_r, Rplus_0_r. apply Rmult_comm.
    + rewrite IHp1, IHq2, Rmult_plus_distr_l. apply f_equal, swap.
Qed.

Fixpoint poly_eq p q := match p, q with
  | Coefficient y, Coefficient z => (y =? z)%Z
  | Next a b, Next c d => if poly_eq b d then poly_eq a c else false
  | _, _ => false end.

Lemma poly_eq_ok p : forall q, poly_eq p q = true -> p = q.
Proof.
  induction p; intros [] E; try discriminate E; cbn [poly_eq] in E; [apply f_equal, Z.eqb_eq, E|].
  destruct (poly_eq p2 b) eqn:F; [exact (f_equal2 Next (IHp1 _ E) (IHp2 _ F)) | discriminate E].
Qed.

Fixpoint generator i := match i with
  | O => Next (Coefficient 0) (Coefficient 1) | S j => Next (generator j) (Coefficient 0) end.

Lemma generator_ok i : forall l, horner l (generator i) = nth i l 0.
Proof.
  induction i; intro l; cbn [generator horner].
  - rewrite Rplus_0_l, Rmult_1_r. destruct l; reflexivity.
  - rewrite Rmult_0_r, Rplus_0_r, IHi. destruct l; [destruct i|]; reflexivity.
Qed.

(* Products stay as lists of factors, so that what two of them share is never multiplied out. *)
Fixpoint product l ps := match ps with nil => 1 | p :: r => horner l p * product l r end.

Lemma product_app l ps qs : product l (ps ++ qs) = product l ps * product l qs.
Proof.
  induction ps; cbn [app product]; symmetry; [apply Rmult_1_l | rewrite IHps; apply Rmult_assoc].
Qed.

Definition expanded := fold_right poly_mul (Coefficient 1).

Lemma expanded_ok l ps : horner l (expanded ps) = product l ps.
Proof. induction ps; cbn; auto. rewrite poly_mul_ok. now f_equal. Qed.

Fixpoint without p qs := match qs with
  | nil => None | q :: r => if poly_eq p q then Some r else option_map (cons q) (without p r) end.

Lemma without_ok l p qs : forall r, without p qs = Some r ->
  product l qs = horner l p * product l r.
Proof.
  induction qs as [|q qs IH]; cbn [without product]; intros r E; [discriminate|].
  destruct (poly_eq p q) eqn:F.
  - injection E as <-. rewrite (poly_eq_ok _ _ F). reflexivity.
  - destruct (without p qs); [injection E as <- | discriminate]. rewrite (IH _ eq_refl). apply swap.
Qed.

Fixpoint shared ps qs := match ps with
  | nil => (nil, nil, qs)
  | p :: r => match without p qs with
    | Some rest => let '(g, a, b) := shared r rest in (p :: g, a, b)
    | None => let '(g, a, b) := shared r qs in (g, p :: a, b) end end.

Lemma shared_ok l ps : forall qs, let '(g, a, b) := shared ps qs in
  product l ps = product l g * product l a /\ product l qs = product l g * product l b.
Proof.
  induction ps as [|p r IH]; intro qs; cbn [shared]; [split; symmetry; apply Rmult_1_l|].
  destruct (without p qs) as [rest|] eqn:E.
  - specialize (IH rest). destruct shared as [[g a] b], IH as [A B]. cbn [product].
    rewrite (without_ok l _ _ _ E), A, B, !Rmult_assoc. split; reflexivity.
  - specialize (IH qs). destruct shared as [[g a] b], IH as [A B]. split; [|exact B].
    cbn [product]. rewrite A. apply swap.
Qed.

Definition stands l x (f : list poly * list poly) :=
  product l (snd f) <> 0 /\ x * product l (snd f) = product l (fst f).

Definition vanishes (f : list poly * list poly) := existsb (poly_eq (Coefficient 0)) (fst f).

Lemma vanishes_ok l x f : stands l x f -> vanishes f = true -> x = 0.
Proof.
  intros [A B] C. refine (Rmult_eq_reg_r _ _ _ _ A). rewrite B, Rmult_0_l. clear A B.
  unfold vanishes in C. induction (fst f) as [|p r IH]; [discriminate C|]. cbn [product].
  destruct (orb_prop _ _ C) as [E|E]; [rewrite <- (poly_eq_ok _ _ E);
    apply Rmult_0_l | rewrite (IH E); apply Rmult_0_r].
Qed.

Definition fraction_add f g := if vanishes f then g else if vanishes g then f else
  let '(top, a, b) := shared (fst f) (fst g) in
  let '(bottom, c, d) := shared (snd f) (snd g) in
  (poly_add (expanded (d ++ a)) (expanded (c ++ b)) :: top, c ++ d ++ bottom).

Lemma fraction_add_ok l x y f g : stands l x f -> stands l y g ->
  stands l (x + y) (fraction_add f g).
Proof.
  intros F G. unfold fraction_add.
  destruct (vanishes f) eqn:V; [rewrite (vanishes_ok _ _ _ F V), Rplus_0_l; exact G|].
  destruct (vanishes g) eqn:W; [rewrite (vanishes_ok _ _ _ G W), Rplus_0_r; exact F|].
  generalize (shared_ok l (fst f) (fst g)), (shared_ok l (snd f) (snd g)), F, G. unfold stands.
  destruct shared as [[top a] b], shared as [[bottom c] d]. intros [-> ->] [-> ->] [F1 F2] [G1 G2].
  cbn [fst snd product]. rewrite poly_add_ok, !expanded_ok, !product_app. split.
  - rewrite (Rmult_comm (product l d)). exact (Rmult_integral_contrapositive_currified _ _ (proj2
      (Rmult_neq_0_reg _ _ F1)) G1).
  - rewrite (Rmult_comm _ (product l top)), Rmult_plus_distr_l, !(swap (product l top)), <- F2, <-
      G2.
    generalize (product l c), (product l d), (product l bottom). clear. intros. ring.
Qed.

Definition fraction_mul f g := let '(_, a, b) := shared (fst g ++ fst f) (snd g ++ snd f) in (a, b).

Lemma fraction_mul_ok l x y f g : stands l x f -> stands l y g ->
  stands l (x * y) (fraction_mul f g).
Proof.
  intros [F1 F2] [G1 G2]. unfold fraction_mul.
  pose proof (shared_ok l (fst g ++ fst f) (snd g ++ snd f)) as S.
  destruct shared as [[c a] b], S as [A B]. rewrite product_app in A, B.
  pose proof (Rmult_integral_contrapositive_currified _ _ G1 F1) as N. rewrite B in N.
  destruct (Rmult_neq_0_reg _ _ N) as [C D]. split; [exact D|]. refine (Rmult_eq_reg_l _ _ _ _ C).
  cbn [fst snd].
  rewrite swap, <- A, <- B, <- F2, <- G2. generalize (product l (snd f)), (product l (snd g)).
  clear. intros. ring.
Qed.

Fixpoint fraction_pow f n := match n with O => (nil, nil) | S m => fraction_mul (fraction_pow f m) f
  end.

Lemma fraction_pow_ok l x f n : stands l x f -> stands l (x ^ n) (fraction_pow f n).
Proof.
  intro. induction n; cbn; [split; cbn; lra|]. rewrite Rmult_comm. now apply fraction_mul_ok.
Qed.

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
  | Pow a k => let f := fraction_pow (fraction a)
    (Z.abs_nat k) in if (k <? 0)%Z then (snd f, fst f) else f end.

Lemma fraction_ok l e : defined (meaning l e) ->
  stands (map value l) (value (meaning l e)) (fraction e).
Proof.
  assert (M : forall i, stands (map value l) (value (member l i)) (generator i :: nil, nil)).
  { split; [exact R1_neq_R0|]. cbn. rewrite generator_ok. f_equal. revert i.
    induction l; intros []; cbn; auto. }
  induction e; cbn [meaning fraction]; [intros _ | intros _; apply M | intros _; apply M | ..].
  - assert (Q : IZR (Zpos q) <> 0) by (apply not_0_IZR; discriminate).
    assert (S : stands (map value l) (IZR p / IZR (Zpos q))
      (Coefficient p :: nil, Coefficient (Zpos q) :: nil)).
    { split; cbn; rewrite !Rmult_1_r; [exact Q|]. unfold Rdiv. rewrite Rmult_assoc, (Rinv_l _ Q).
      apply Rmult_1_r. }
    destruct q; try exact S. exact (conj R1_neq_R0 eq_refl).
  - intros (A & B & _). exact (fraction_add_ok _ _ _ _ _ (IHe1 A) (IHe2 B)).
  - intros (A & B & _). exact (fraction_mul_ok _ _ _ _ _ (IHe1 A) (IHe2 B)).
  - intros (A & _ & B). apply (power_domain _ k) in B. cbn [value ap2 num]. rewrite power_whole.
    pose proof (fraction_pow_ok _ _ _ (Z.abs_nat k) (IHe A)) as P. destruct k; try exact P.
    destruct B as [B|B]; [|destruct (B eq_refl)]. apply (pow_nonzero _ (Pos.to_nat p)) in B.
    destruct P as [P Q].
    split; cbn [Z.ltb Z.compare fst snd powerRZ]; rewrite <- Q;
      [exact (Rmult_integral_contrapositive_currified _ _ B P)|].
    rewrite <- Rmult_assoc, Rinv_l by exact B. apply Rmult_1_l.
Qed.

Definition identical a b := vanishes (fraction (Add a (Mul (Const (-1) 1) b))).

Lemma equal l a b : defined (meaning l a) -> defined (meaning l b) -> identical a b = true ->
  same (meaning l a) (meaning l b).
Proof.
  intros A B C. apply same_intro; auto.
  apply (vanishes_ok _ _ _ (fraction_ok l (Add a (Mul (Const (-1) 1) b)) ltac:(now repeat split)))
    in C.
  cbn in C. lra.
Qed.

Fixpoint occurs i e := match e with
  | Atom j => Nat.eqb i j | Add a b | Mul a b => occurs i a || occurs i b | Pow a _ => occurs i a |
    _ => false end.

(* Whether e is sure to be defined if the atoms of d are. *)
Fixpoint covers d e := match e with
  | Atom i => occurs i d | Add a b | Mul a b => covers d a && covers d b
  | Pow a k => covers d a && ((0 <=? k)%Z || match a with Const p _ => negb (p =? 0)%Z | _ => false
    end)
  | _ => true end.

Lemma covers_ok l d e : defined (meaning l d) -> covers d e = true -> defined (meaning l e).
Proof.
  intro D. induction e; cbn [covers]; intro C; try exact I.
  - induction d; try discriminate C; cbn [occurs] in C.
    + apply Nat.eqb_eq in C. rewrite C. exact D.
    + destruct (orb_prop _ _ C) as [E|E]; [exact (IHd1 (proj1 D) E) | exact (IHd2 (proj1 (proj2 D))
        E)].
    + destruct (orb_prop _ _ C) as [E|E]; [exact (IHd1 (proj1 D) E) | exact (IHd2 (proj1 (proj2 D))
        E)].
    + exact (IHd (proj1 D) C).
  - destruct (andb_prop _ _ C) as [A B]. exact (defined_add (IHe1 A) (IHe2 B)).
  - destruct (andb_prop _ _ C) as [A B]. exact (defined_mul (IHe1 A) (IHe2 B)).
  - destruct (andb_prop _ _ C) as [A B]. refine (conj (IHe A)
      (conj I (proj2 (power_domain _ _) _))).
    destruct (orb_prop _ _ B) as [E|E]; [right; exact (Zle_bool_imp_le _ _ E) | left].
    destruct e; try discriminate E. generalize (proj2 (sign_ratio p q)).
    destruct p; [discriminate E | apply Rgt_not_eq | apply Rlt_not_eq].
Qed.

Lemma rearrange l a b : covers a b && covers b a && identical a b = true ->
  same (meaning l a) (meaning l b).
Proof.
  intro E. destruct (andb_prop _ _ E) as [F C], (andb_prop _ _ F) as [A B].
  apply same_both; intro D; [|exact (covers_ok _ _ _ D B)].
  pose proof (covers_ok _ _ _ D A) as X. exact (conj X (proj2 (equal _ _ _ D X C) D)).
Qed.

(* In a reason, Atom i stands for the i-th of some expressions whose signs are known. *)
Fixpoint all_hold l (known : list (signs * expr)) :=
  match known with nil => True | (s, e) :: r => sign s (meaning l e) /\ all_hold l r end.

Fixpoint follow known reason : option (signs * expr) :=
  let both join node a b := match a, b with
    | Some (s, c), Some (t, d) => Some (join s t, node c d) | _, _ => None end in
  match reason with
  | Const p _ => Some (constant_sign p, reason) | Var _ => Some (Any, reason) | Atom i => nth_error
    known i
  | Add a b => both plus Add (follow known a) (follow known b)
  | Mul a b => both times Mul (follow known a) (follow known b)
  | Pow a k => match follow known a with
    | Some (s, c) => if zero s && (k <? 0)%Z then None else Some (raised s k, Pow c k) | None =>
      None end end.

Lemma follow_ok l known reason : all_hold l known ->
  match follow known reason with Some (s, e) => sign s (meaning l e) | None => True end.
Proof.
  intro K. induction reason; cbn [follow].
  - apply sign_ratio.
  - exact (conj I I).
  - revert i. induction known as [|[s e] r IH]; intros []; try exact I;
      [exact (proj1 K) | apply (IH (proj2 K))].
  - destruct (follow known reason1) as [[]|], (follow known reason2) as [[]|]; try exact I.
    exact (sign_add IHreason1 IHreason2).
  - destruct (follow known reason1) as [[]|], (follow known reason2) as [[]|]; try exact I.
    exact (sign_mul IHreason1 IHreason2).
  - destruct (follow known reason) as [[s e]|]; [|exact I].
    destruct (_ && _) eqn:E; [exact I | exact (sign_raised k IHreason E)].
Qed.

Definition justifies known reason s e :=
  match follow known reason with Some (t, d) => within t s && identical d e | None => false end.

Lemma derive l known reason s e : all_hold l known -> defined (meaning l e) ->
  justifies known reason s e = true -> sign s (meaning l e).
Proof.
  intros K D. apply (follow_ok _ _ reason) in K. unfold justifies.
  destruct follow as [[t d]|]; [|discriminate].
  intro E. destruct (andb_prop _ _ E) as [A B].
  exact (weaken s (sign_same (equal l d e (sign_defined K) D B) K) A).
Qed.
