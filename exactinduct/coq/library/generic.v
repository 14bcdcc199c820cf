(* An equation that holds wherever some forms are not whole holds, by continuity, wherever defined.
*)

Definition fractional x := defined x /\ forall k, value x <> IZR k.

Lemma fractional_same {x y} : same x y -> fractional x -> fractional y.
Proof. intros [[A _] C] [D E]. split; [|rewrite <- C]; auto. Qed.

Lemma fractional_part {l w x} d : fractional l -> whole w -> same (num (IZR d) *! x) (l +! w) ->
  fractional x.
Proof.
  intros [L F] [W [j J]] [[_ A] E]. pose proof (A (defined_add L W)) as D. split; [apply D|].
  intros k K.
  apply (F (d * k - j)%Z). rewrite minus_IZR, mult_IZR, <- K, <- J. specialize (E D). cbn in E.
  rewrite E. ring.
Qed.

Lemma fractional_nonzero {x} : fractional x -> sign Ne0 x.
Proof. intros [D F]. exact (conj D (F 0%Z)). Qed.

Lemma rgamma_fractional {x} : fractional x -> sign Ne0 (ap1 rgamma x).
Proof.
  intros [D F]. specialize (F (Int_part (value x))). destruct (base_Int_part (value x)).
  apply (rgamma_between _ _ (whole_integer (Int_part (value x)))); repeat split; auto; cbn; lra.
Qed.

(* For all small t > 0. *)
Definition near (P : R -> Prop) := exists d, 0 < d /\ forall t, 0 < t < d -> P t.

Lemma near_all {P : R -> Prop} : (forall t, P t) -> near P.
Proof. intro A. exists 1. split; [exact Rlt_0_1 | intros; apply A]. Qed.

Lemma near_apply (P Q : R -> Prop) : near (fun t => P t -> Q t) -> near P -> near Q.
Proof.
  intros (d & D & A) (e & E & B). exists (Rmin d e). split; [exact (Rmin_pos _ _ D E)|].
  intros t [T U]. apply A, B; refine (conj T (Rlt_le_trans _ _ _ U _));
    [apply Rmin_l | apply Rmin_r].
Qed.

Lemma near_fractional {x c} : defined x -> sign Gt0 c ->
  near (fun t => fractional (x +! c *! num t)).
Proof.
  intros X [C P]. destruct (base_Int_part (value x)) as [L U]. revert L U.
  generalize (Int_part (value x)). intros j L U.
  cbn in P. exists ((IZR j + 1 - value x) / value c). split; [apply Rdiv_lt_0_compat; lra|].
  intros t [T V].
  split; [repeat split; assumption|]. intros k K. cbn in K.
  apply (Rmult_lt_compat_l _ _ _ P) in T, V. replace (value c * (_ / value c)) with (IZR j + 1 -
    value x) in V by (field; lra).
  apply (Zlt_not_le j k); [apply lt_IZR | apply Z.lt_succ_r, lt_IZR; rewrite succ_IZR]; lra.
Qed.

Definition limit f l := limit1_in f (Rlt 0) l 0.

Definition tends (f : R -> partial) y := defined y -> limit (fun t => value (f t)) (value y).

Lemma by_continuity f y : tends f y -> near (fun t => sign Eq0 (f t)) -> defined y -> sign Eq0 y.
Proof.
  intros T (d & D & Z) Y. split; [exact Y|]. destruct (Req_dec (value y) 0) as [E|E]; [exact E|].
  destruct (T Y _ (Rabs_pos_lt _ E)) as (e & P & N). pose proof (Rmin_pos _ _ D P).
  pose proof (Rmin_l d e). pose proof (Rmin_r d e).
  specialize (N (Rmin d e / 2)). destruct (Z (Rmin d e / 2)) as [_ V]; [lra|]. cbn in N, V.
  unfold R_dist in N.
  rewrite V, Rminus_0_l, Rabs_Ropp, Rabs_right in N by lra. destruct (Rlt_irrefl (Rabs (value y))).
  apply N. lra.
Qed.

Lemma limit_constant c : limit (fun _ => c) c.
Proof. exact (limit_free (fun _ => c) _ 0 0). Qed.

Lemma limit_same f g l : (forall t, f t = g t) -> limit f l -> limit g l.
Proof.
  intros E L e P. destruct (L e P) as (d & D & N). exists d. split; [exact D|]. intro t.
  rewrite <- E. apply N.
Qed.

Lemma tends_constant y : tends (fun _ => y) y.
Proof. intros _. apply limit_constant. Qed.

Lemma tends_line x c : tends (fun t => num (value (num x +! c *! num t))) (num x).
Proof.
  intros _. pose proof (limit_plus _ _ _ _ _ _ (limit_constant x)
    (limit_mul _ _ _ _ _ _ (limit_constant (value c)) (lim_x _ 0))) as L.
  rewrite Rmult_0_r, Rplus_0_r in L. exact L.
Qed.

Lemma tends_add {f g x y} : tends f x -> tends g y -> tends (fun t => f t +! g t) (x +! y).
Proof. intros F G (X & Y & _). exact (limit_plus _ _ _ _ _ _ (F X) (G Y)). Qed.

Lemma tends_mul {f g x y} : tends f x -> tends g y -> tends (fun t => f t *! g t) (x *! y).
Proof. intros F G (X & Y & _). exact (limit_mul _ _ _ _ _ _ (F X) (G Y)). Qed.

Lemma tends_power {f x e} : tends f x -> whole e -> tends (fun t => f t ^! e) (x ^! e).
Proof.
  intros F [_ [k K]] (X & _ & D). cbn [value ap2]. rewrite K in *. apply power_domain in D.
  rewrite power_whole.
  apply (limit_same (fun t => powerRZ (value (f t)) k)); [intro; symmetry; apply power_whole|].
  assert (P : forall n, limit (fun t => value (f t) ^ n) (value x ^ n)).
  { induction n; [apply (limit_constant 1) | exact (limit_mul _ _ _ _ _ _ (F X) IHn)]. }
  destruct k; [apply (limit_constant 1) | apply P|]. destruct D as [D|D]; [|destruct (D eq_refl)].
  exact (limit_inv _ _ _ _ (P _) (pow_nonzero _ _ D)).
Qed.

Lemma limit_rising n : forall f l, limit f l -> limit (fun t => rising (f t) n) (rising l n).
Proof.
  induction n; intros f l L; [apply (limit_constant 1)|].
  exact (limit_mul _ _ _ _ _ _ L (IHn _ _ (limit_plus _ _ _ _ _ _ L (limit_constant 1)))).
Qed.

Lemma tends_rf {f x k} : tends f x -> whole k -> tends (fun t => ap2 rf (f t) k) (ap2 rf x k).
Proof.
  intros F [_ [j K]]. unfold tends. rewrite (rf_whole x k j K). intros (X & _ & D).
  eapply limit_same; [intro t; rewrite (rf_whole (f t) k j K); reflexivity|].
  exact (limit_mul _ _ _ _ _ _ (limit_rising _ _ _ (F X))
    (limit_inv _ _ _ _ (limit_rising _ _ _ (limit_plus _ _ _ _ _ _ (F X)
      (limit_constant (IZR j)))) D)).
Qed.

Lemma tends_binomial {f x k} : tends f x -> whole k ->
  tends (fun t => ap2 binomial (f t) k) (ap2 binomial x k).
Proof.
  intros F [_ [j K]] [X _]. cbn [value ap2]. rewrite K, binomial_value.
  eapply limit_same; [intro t; symmetry; apply (binomial_value (value (f t)))|].
  refine (limit_mul _ _ _ _ _ _ (limit_rising _ _ _ _) (limit_constant _)).
  exact (limit_plus _ _ _ _ _ _ (limit_plus _ _ _ _ _ _ (F X) (limit_constant _))
    (limit_constant 1)).
Qed.

Definition keeps_limits (op : R -> R -> R) := forall f g a b, limit f a -> limit g b ->
  limit (fun t => op (f t) (g t)) (op a b).

Lemma Sum_limits : keeps_limits Rplus.
Proof. intros f g a b. apply limit_plus. Qed.

Lemma Product_limits : keeps_limits Rmult.
Proof. intros f g a b. apply limit_mul. Qed.

Lemma tends_over op unit (f : R -> R -> partial) g {lo hi} : keeps_limits op -> whole lo ->
  whole hi ->
  each lo hi (fun k => tends (fun t => f t k) (g k)) ->
    tends (fun t => over op unit (f t) lo hi) (over op unit g lo hi).
Proof.
  intros O L U E D. pose proof L as [_ [a A]]. pose proof U as [_ [b B]].
  pose proof (fun h => over_range op unit h lo hi a b L U A B) as R. rewrite (proj2 (R g)).
  eapply limit_same; [intro t; rewrite (proj2 (R (f t))); reflexivity|].
  pose proof (fun k K => each_range _ _ _ a b L U A B E k K (proj1 (proj1 (R g)) D k K)) as T.
  clear - O T.
  induction a using (downward b).
  - rewrite range_empty by assumption. eapply limit_same; [intro; symmetry;
      apply range_empty, H | apply limit_constant].
  - rewrite range_first by assumption. apply (limit_same _ _ _ (fun t => eq_sym (range_first op unit
      (fun k => value (f t (IZR k))) a b H))).
    apply O; [apply T | apply IHa; intros; apply T]; lia.
Qed.
