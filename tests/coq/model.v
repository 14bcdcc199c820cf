(* Some function has the four properties of Gamma, so no theorem holds for want of one. *)
Definition steps x := (- Int_part (- x) - 1)%Z.

Lemma steps_is x m : IZR m < x <= IZR m + 1 -> steps x = m.
Proof.
  intro. unfold steps. rewrite (Proofs.floor_unique _ (- m - 1)); [lia|].
  rewrite minus_IZR, opp_IZR. lra.
Qed.

Lemma steps_bounds x : IZR (steps x) < x <= IZR (steps x) + 1.
Proof. unfold steps. destruct (base_Int_part (- x)). rewrite minus_IZR, opp_IZR. lra. Qed.

Lemma rising_positive n : forall x, 0 < x -> 0 < rising x n.
Proof. induction n; intros x X; cbn; [lra|]. apply Rmult_lt_0_compat, IHn; lra. Qed.

(* It is 1 or 1/sqrt(pi) on (0, 1], and the recurrence takes it from there. *)
Definition example x := let m := steps x in let t := x - IZR m in
  (if Req_EM_T t 1 then 1 else / sqrt PI) * rising x (Z.to_nat (- m)) / rising t (Z.to_nat m).

Definition model : Gamma.
Proof.
  pose proof (Rinv_0_lt_compat _ Proofs.root_pi_positive).
  apply (Build_Gamma example); unfold example.
  - intro x. pose proof (steps_bounds x). rewrite (steps_is (x + 1)
      (steps x + 1)) by (rewrite plus_IZR; lra).
    replace (x + 1 - IZR (steps x + 1)) with (x - IZR (steps x)) by (rewrite plus_IZR; lra).
    pose proof (rising_positive (Z.to_nat (steps x)) (x - IZR (steps x))).
    destruct (Z_lt_le_dec (steps x) 0) as [M|M].
    + replace (Z.to_nat (- steps x)) with (S (Z.to_nat (- (steps x + 1)))) by lia.
      replace (Z.to_nat (steps x + 1)) with (Z.to_nat (steps x)) by lia. cbn [rising]. field. lra.
    + replace (Z.to_nat (steps x + 1)) with (S (Z.to_nat (steps x))) by lia.
      replace (Z.to_nat (- steps x)) with O by lia.
      replace (Z.to_nat (- (steps x + 1))) with O by lia.
      rewrite Proofs.rising_last, Proofs.count_value by assumption. apply IZR_le in M.
      cbn [rising]. field. lra.
  - intros x X. pose proof (steps_bounds x). apply Rdiv_lt_0_compat; [|apply rising_positive; lra].
    apply Rmult_lt_0_compat; [destruct Req_EM_T; lra | now apply rising_positive].
  - rewrite (steps_is 1 0) by lra. cbn. destruct Req_EM_T; lra.
  - rewrite (steps_is _ 0) by lra. cbn. destruct Req_EM_T; lra.
Defined.

(* What is undefined equals nothing, itself included. *)
Goal let x := ap2 power (num 0) (num (-1)) in ~ compare eq x x.
Proof. intros x [D _]. now apply (Proofs.nonzero_divisor (num 0) 1 D). Qed.
