(** Part 1. What the statement means. Read this part and the last; Coq checks the rest. *)

From Coq Require Import Reals ZArith List Bool Lia Lra.
Local Open Scope R_scope.

(* An expression has a value, which counts only where the expression is defined. *)
Record partial := Partial { defined : Prop; value : R }.
Definition num (x : R) := Partial True x.
Definition whole x := defined x /\ exists k : Z, value x = IZR k.
Definition compare (holds : R -> R -> Prop) x y :=
  defined x /\ defined y /\ holds (value x) (value y).
Definition given (condition : Prop) x := Partial (condition /\ defined x) (value x).

(* A function is defined where its arguments are, and lie in its domain. *)
Record unary := Unary { domain1 : R -> Prop; result1 : R -> R }.
Record binary := Binary { domain2 : R -> R -> Prop; result2 : R -> R -> R }.
Definition ap1 f x := Partial (defined x /\ domain1 f (value x)) (result1 f (value x)).
Definition ap2 f x y :=
  Partial (defined x /\ defined y /\ domain2 f (value x) (value y)) (result2 f (value x) (value y)).

(* Int_part rounds down, and count x is 0 for x < 0. rising x n is x (x + 1) ... (x + n - 1). *)
Definition is_whole x := Req_EM_T x (IZR (Int_part x)).
Definition count x := Z.to_nat (Int_part x).
Fixpoint rising x n := match n with O => 1 | S m => x * rising (x + 1) m end.

(* ln x is the y with exp y = x. The library's own would bring in the excluded middle. *)
Lemma exp_above x : 0 <= x -> 1 + x <= exp x.
Proof.
  intro X. unfold exp. destruct (exist_exp x) as [y Y].
  eapply Rle_trans; [|apply (sum_incr _ 1 y Y)].
  - cbn. lra.
  - intro n. apply Rmult_le_pos; [left; apply Rinv_0_lt_compat, INR_fact_lt_0 | apply pow_le, X].
Qed.
Lemma logarithm x : 0 < x -> { y | exp y = x }.
Proof.
  intro X. pose proof (Rinv_0_lt_compat x X) as I. pose proof (exp_above x (or_introl X)).
  pose proof (exp_above _ (or_introl I)).
  assert (exp (- / x) < x) by (rewrite exp_Ropp; rewrite <- (Rinv_inv x) at 2;
    apply Rinv_lt_contravar; [apply Rmult_lt_0_compat|]; lra).
  destruct (IVT (fun y => exp y - x) (- / x) x) as [y [_ Y]]; try lra; [|exists y; lra].
  apply continuity_minus; [apply derivable_continuous, derivable_exp | now apply continuity_const].
Qed.
Definition ln x := match Rlt_dec 0 x with left X => proj1_sig (logarithm x X) | right _ => 0 end.

Definition add := Binary (fun _ _ => True) Rplus.
Definition mul := Binary (fun _ _ => True) Rmult.
Definition power := Binary
  (fun b e => 0 < b \/ (b = 0 /\ 0 <= e) \/ (b < 0 /\ whole (num e)))
  (fun b e => if is_whole e then powerRZ b (Int_part e) else if Req_EM_T b 0 then 0 else exp (e * ln
    b)).

(* The terms at k = lo, ..., hi must all be defined. There are none if hi < lo. *)
Fixpoint repeated (op : R -> R -> R) (unit : R) (f : Z -> R) (k : Z) (n : nat) :=
  match n with O => unit | S m => op (f k) (repeated op unit f (k + 1) m) end.
Definition over op unit (f : R -> partial) lo hi := Partial
  (whole lo /\ whole hi /\ forall k : Z, value lo <= IZR k <= value hi -> defined (f (IZR k)))
  (repeated op unit (fun k => value (f (IZR k))) (Int_part (value lo))
    (count (value hi - value lo + 1))).
Definition Sum := over Rplus 0.

Definition Product := over Rmult 1.

(* Coq's library has no gamma function. The theorem is proved for EVERY function rg with these
   four properties. Euler's 1/gamma, which is 0 at the poles of gamma, has them. *)
Class Gamma := {
  rg : R -> R;
  rg_step : forall x, rg x = x * rg (x + 1);
  rg_positive : forall x, 0 < x -> 0 < rg x;
  rg_one : rg 1 = 1;
  rg_half : rg (1 / 2) = / sqrt PI }.

Definition gamma {G : Gamma} := Unary (fun x => rg x <> 0) (fun x => / rg x).

Definition rf {G : Gamma} := Binary
  (fun x k => if is_whole k then rising (x + k) (count (- k)) <> 0 else rg (x + k) <> 0)
  (fun x k => if is_whole k then rising x (count k) / rising (x + k)
    (count (- k)) else rg x / rg (x + k)).

Definition binomial {G : Gamma} := Binary
  (fun x k => if is_whole k then True else rg (x + 1) <> 0)
  (fun x k => if is_whole k
    then if Rlt_dec k 0 then 0 else rising (x - k + 1) (count k) / rising 1 (count k)
    else rg (k + 1) * rg (x - k + 1) / rg (x + 1)).

Definition rgamma {G : Gamma} := Unary (fun _ => True) rg.

Definition pi := num PI.

Definition Euler := num (Rtrigo_def.exp 1).
Definition exp x := ap2 power Euler x.

Definition log := Unary (fun x => 0 < x) ln.

Definition floor := Unary (fun _ => True) (fun x => IZR (Int_part x)).

(* 1/1^m + ... + 1/n^m, for whole n >= 0. *)
Definition harmonic_of_order := Binary (fun n _ => whole (num n) /\ 0 <= n)
  (fun n m => repeated Rplus 0 (fun k => powerRZ (IZR k) (- Int_part m)) 1 (count n)).

(* It is a where the test is >= 0, and b elsewhere. The other of them need not be defined. *)
Definition choose test a b := given (defined test) (if Rle_dec 0 (value test) then a else b).
