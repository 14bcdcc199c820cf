(* Finite sums and products. *)

Definition monoid (op : R -> R -> R) unit :=
  (forall x, op unit x = x) /\ (forall x y, op x y = op y x) /\ forall x y z, op (op x y) z = op x
    (op y z).

Lemma Sum_monoid : monoid Rplus 0.
Proof. exact (conj Rplus_0_l (conj Rplus_comm Rplus_assoc)). Qed.

Lemma Product_monoid : monoid Rmult 1.
Proof. exact (conj Rmult_1_l (conj Rmult_comm Rmult_assoc)). Qed.

Definition range op unit f a b := repeated op unit f a (Z.to_nat (b - a + 1)).

Lemma range_empty op unit f a b : (b < a)%Z -> range op unit f a b = unit.
Proof. intro. unfold range. now replace (Z.to_nat _) with O by lia. Qed.

Lemma range_first op unit f a b : (a <= b)%Z -> range op unit f a b = op (f a)
  (range op unit f (a + 1) b).
Proof.
  intro. unfold range. now replace (Z.to_nat (b - a + 1)) with (S (Z.to_nat (b - (a + 1) + 1))) by
    lia.
Qed.

Lemma downward b (P : Z -> Prop) :
  (forall a, (b < a)%Z -> P a) -> (forall a, (a <= b)%Z -> P (a + 1)%Z -> P a) -> forall a, P a.
Proof.
  intros A B a. induction a as [a IH] using (well_founded_ind (Z.gt_wf (b + 1))).
  destruct (Z_lt_le_dec b a); auto. apply B, IH; lia.
Qed.

Lemma range_shift op unit s f g a b : (forall k, (a <= k <= b)%Z -> f (s + k)%Z = g k) ->
  range op unit f (s + a) (s + b) = range op unit g a b.
Proof.
  induction a using (downward b); intro E; [now rewrite !range_empty by lia|].
  rewrite (range_first _ _ f), (range_first _ _ g), <- Z.add_assoc, IHa, E; auto; try lia.
  intros; apply E; lia.
Qed.

Lemma range_split {op unit} (M : monoid op unit) f a m b : (a <= m + 1 <= b + 1)%Z ->
  range op unit f a b = op (range op unit f a m) (range op unit f (m + 1) b).
Proof.
  destruct M as (U & _ & A). induction a using (downward m); intro.
  - rewrite (range_empty _ _ f a m), U by lia. f_equal. lia.
  - now rewrite (range_first _ _ f a b), (range_first _ _ f a m), IHa, A by lia.
Qed.

Lemma range_reverse {op unit} (M : monoid op unit) s f g a b : (forall k, (a <= k <= b)%Z ->
  f (s - k)%Z = g k) ->
  range op unit f (s - b) (s - a) = range op unit g a b.
Proof.
  pose proof M as (U & C & _). induction a using (downward b); intro E;
    [now rewrite !range_empty by lia|].
  rewrite (range_first _ _ g), <- IHa, <- E, (range_split M f _ (s - (a + 1))), C; try lia;
    [|intros; apply E; lia].
  f_equal. rewrite range_first, range_empty, C, U by lia. f_equal. lia.
Qed.

Lemma over_range op unit f lo hi a b : whole lo -> whole hi -> value lo = IZR a ->
  value hi = IZR b ->
  (defined (over op unit f lo hi) <-> forall k, (a <= k <= b)%Z -> defined (f (IZR k))) /\
  value (over op unit f lo hi) = range op unit (fun k => value (f (IZR k))) a b.
Proof.
  intros L U A B. cbn. rewrite A, B, <- minus_IZR, <- plus_IZR, count_IZR, floor_IZR. split; auto.
  split.
  - intros (_ & _ & D) k []. auto using IZR_le.
  - intro D. do 2 (split; auto). intros k []. auto using le_IZR.
Qed.

Definition each lo hi (P : R -> Prop) :=
  forall k, whole (num k) -> sign Ge0 (num k -! lo) -> sign Ge0 (hi -! num k) -> P k.

Lemma each_range lo hi P a b : whole lo -> whole hi -> value lo = IZR a -> value hi = IZR b ->
  each lo hi P -> forall k, (a <= k <= b)%Z -> P (IZR k).
Proof.
  intros [L _] [U _] A B E k [C D]. apply IZR_le in C, D.
  apply E; [apply whole_integer | |]; repeat split; auto; cbn; lra.
Qed.

Lemma order_range x y a b : value x = IZR a -> value y = IZR b -> sign Ge0 (y -! x) -> (a <= b)%Z.
Proof. intros A B [_ C]. apply le_IZR. cbn in C. lra. Qed.

Lemma defined_over op unit f {lo hi} : whole lo -> whole hi ->
  each lo hi (fun k => defined (f k)) ->
  defined (over op unit f lo hi).
Proof.
  intros L U E. pose proof L as [_ [a A]]. pose proof U as [_ [b B]].
  apply (over_range op unit f lo hi a b L U A B), (each_range _ _ _ a b L U A B E).
Qed.

Lemma defined_term op unit f lo hi : defined (over op unit f lo hi) ->
  each lo hi (fun k => defined (f k)).
Proof. intros (_ & _ & D) k [_ [j E]] [_ A] [_ B]. cbn in *. subst. apply D. lra. Qed.

Lemma over_cong op unit f g {lo hi lo' hi'} : same lo lo' -> same hi hi' -> whole lo' ->
  whole hi' ->
  each lo' hi' (fun k => same (f k) (g k)) -> same (over op unit f lo hi) (over op unit g lo' hi').
Proof.
  intros S T L U E. pose proof L as [_ [a A]]. pose proof U as [_ [b B]].
  pose proof (whole_same (sym S) L) as L0. pose proof (whole_same (sym T) U) as U0.
  destruct (over_range op unit f lo hi a b L0 U0) as [D V];
    [now rewrite (proj2 S (proj1 L0)) | now rewrite (proj2 T (proj1 U0)) |].
  destruct (over_range op unit g lo' hi' a b L U A B) as [D' V'].
  pose proof (each_range _ _ _ a b L U A B E) as F.
  split; rewrite D, ?D', ?V, ?V'; [split; intros X k K; apply (F k K); auto|].
  intro X. apply (range_shift op unit 0). intros k K. apply (F k K); auto.
Qed.

Lemma over_bounds op unit f {lo hi lo' hi'} : same lo lo' -> same hi hi' -> whole lo' ->
  whole hi' ->
  same (over op unit f lo hi) (over op unit f lo' hi').
Proof. intros. apply over_cong; auto. intros k _ _ _. apply refl. Qed.

Lemma over_empty op unit f {lo hi} : whole lo -> whole hi -> sign Lt0 (hi -! lo) ->
  same (over op unit f lo hi) (num unit).
Proof.
  intros L U [_ E]. pose proof L as [_ [a A]]. pose proof U as [_ [b B]].
  destruct (over_range op unit f lo hi a b L U A B) as [D V].
  assert (b < a)%Z by (apply lt_IZR; cbn in E; lra).
  apply same_intro; [apply D; lia | exact I | now rewrite V, range_empty].
Qed.

Lemma over_one {op unit} (M : monoid op unit) f {x} : whole x ->
  same (over op unit f x x) (f (value x)).
Proof.
  intro W. pose proof W as [_ [a A]]. destruct (over_range op unit f x x a a W W A A) as [D V], M as
    (U & C & _).
  split; rewrite D, ?V, A; [split; intro X; [apply X; lia | intros k K;
    now replace k with a by lia]|].
  now rewrite range_first, range_empty, C, U by lia.
Qed.

Lemma over_split {op unit} (M : monoid op unit) f {lo m hi} : whole lo -> whole m -> whole hi ->
  sign Ge0 (m +! num 1 -! lo) -> sign Ge0 (hi -! m) ->
  same (over op unit f lo hi) (ap2 (Binary (fun _ _ => True) op) (over op unit f lo m)
    (over op unit f (m +! num 1) hi)).
Proof.
  intros L W U X Y. pose proof L as [_ [a A]]. pose proof U as [_ [b B]]. pose proof W as [_ [c C]].
  assert (N : value (m +! num 1) = IZR (c + 1)) by (cbn; now rewrite C, plus_IZR).
  apply (order_range _ _ _ _ A N) in X. apply (order_range _ _ _ _ C B) in Y.
  destruct (over_range op unit f lo hi a b L U A B) as [D V], (over_range op unit f lo m a c L W A
    C) as [D1 V1],
    (over_range op unit f _ hi _ b (whole_add W (whole_integer 1)) U N B) as [D2 V2].
  split; cbn [defined value ap2 domain2 result2]; [|intros _; rewrite V, V1, V2;
    apply (range_split M); lia].
  split; [intro E; split; [apply D1 | split; [apply D2 | exact I]]; intros; apply (proj1 D E);
    lia|].
  intros (E & F & _). apply D. intros k K. destruct (Z_lt_le_dec c k);
    [apply (proj1 D2 F) | apply (proj1 D1 E)]; lia.
Qed.

Lemma over_shift op unit f {s lo hi} : whole s -> whole lo -> whole hi ->
  same (over op unit f lo hi) (over op unit (fun k => f (value (s +! num k))) (lo -! s) (hi -! s)).
Proof.
  intros W L U. pose proof L as [_ [a A]]. pose proof U as [_ [b B]]. pose proof W as [_ [c C]].
  destruct (over_range op unit f lo hi a b L U A B) as [D V].
  pose proof (whole_mul (whole_integer (-1)) W) as N.
  destruct (over_range op unit (fun k => f (value (s +! num k))) _ _ (a - c) (b - c)
    (whole_add L N) (whole_add U N))
    as [D' V']; [cbn; rewrite minus_IZR; lra ..|].
  assert (E : forall k, value (s +! num (IZR k)) = IZR (c + k)) by (intro; cbn;
    now rewrite C, plus_IZR).
  split; rewrite D, ?D', ?V, ?V'.
  - split; intros X k K; [rewrite E | replace k with (c + (k - c))%Z by lia; rewrite <- E];
      apply X; lia.
  - intros _. rewrite <- (Zplus_minus c a), <- (Zplus_minus c b) at 1. apply range_shift. intros.
    now rewrite E.
Qed.

Lemma over_reverse {op unit} (M : monoid op unit) f {s lo hi} : whole s -> whole lo -> whole hi ->
  same (over op unit f lo hi) (over op unit (fun k => f (value (s -! num k))) (s -! hi) (s -! lo)).
Proof.
  intros W L U. pose proof L as [_ [a A]]. pose proof U as [_ [b B]]. pose proof W as [_ [c C]].
  destruct (over_range op unit f lo hi a b L U A B) as [D V]. pose proof (whole_integer (-1)) as N.
  destruct (over_range op unit (fun k => f (value (s -! num k))) _ _ (c - b) (c - a)
    (whole_add W (whole_mul N U)) (whole_add W (whole_mul N L))) as [D' V']; [cbn;
      rewrite minus_IZR; lra ..|].
  assert (E : forall k, value (s -! num (IZR k)) = IZR (c - k)) by (intro; cbn; rewrite minus_IZR;
    lra).
  split; rewrite D, ?D', ?V, ?V'.
  - split; intros X k K; [rewrite E | replace k with (c - (c - k))%Z by lia; rewrite <- E];
      apply X; lia.
  - intros _. replace a with (c - (c - a))%Z at 1 by lia.
    replace b with (c - (c - b))%Z at 1 by lia.
    apply (range_reverse M). intros. now rewrite E.
Qed.

(* The values of f add up to y, if they are defined. *)
Definition adds lo hi (f : R -> partial) y := forall a b, whole lo -> whole hi ->
  value lo = IZR a -> value hi = IZR b ->
  (forall k, (a <= k <= b)%Z -> defined (f (IZR k))) ->
  defined y /\ value y = range Rplus 0 (fun k => value (f (IZR k))) a b.

Lemma adds_Sum lo hi f : adds lo hi f (Sum f lo hi).
Proof.
  intros a b L U A B E. destruct (over_range Rplus 0 f lo hi a b L U A B) as [D V].
  split; [apply D|]; auto.
Qed.

Lemma range_join {op unit} (M : monoid op unit) f g a b :
  range op unit (fun k => op (f k) (g k)) a b = op (range op unit f a b) (range op unit g a b).
Proof.
  destruct M as (U & C & A). unfold range. generalize (Z.to_nat (b - a + 1)). intro n. revert a.
  induction n; intro; cbn; [now rewrite U|]. rewrite IHn, !A. f_equal. rewrite <- !A. f_equal.
  apply C.
Qed.

Lemma adds_add {lo hi f g x y} : adds lo hi f x -> adds lo hi g y ->
  adds lo hi (fun k => f k +! g k) (x +! y).
Proof.
  intros F G a b L U A B E. destruct (F a b L U A B) as [D V], (G a b L U A B) as [D' V'];
    try (intros k K; apply (E k K)).
  split; [now apply defined_add|]. cbn. now rewrite (range_join Sum_monoid), V, V'.
Qed.

Lemma adds_mul {lo hi f c y} : defined c -> adds lo hi f y ->
  adds lo hi (fun k => c *! f k) (c *! y).
Proof.
  intros C F a b L U A B E. destruct (F a b L U A B) as [D V]; [intros k K; apply (E k K)|].
  split; [now apply defined_mul|]. cbn. rewrite V. clear. unfold range.
  generalize (Z.to_nat (b - a + 1)). intro n.
  revert a. induction n; intro; cbn; rewrite <- ?IHn; ring.
Qed.

Lemma adds_zero lo hi : adds lo hi (fun _ => num 0) (num 0).
Proof.
  intros a b _ _ _ _ _. split; [exact I|]. unfold range. generalize (Z.to_nat (b - a + 1)). intro n.
  revert a. induction n; intro; cbn; rewrite <- ?IHn; cbn; ring.
Qed.

Lemma adds_telescope lo hi (g : R -> partial) : sign Ge0 (hi +! num 1 -! lo) ->
  defined (g (value (hi +! num 1))) -> defined (g (value lo)) ->
  adds lo hi (fun k => g (value (num k +! num 1)) -! g k) (g (value (hi +! num 1)) -! g (value lo)).
Proof.
  intros O D D' a b _ _ A B _. split; [now repeat split|].
  assert (N : value (hi +! num 1) = IZR (b + 1)) by (cbn; now rewrite B, plus_IZR).
  apply (order_range _ _ _ _ A N) in O. rewrite N, A. clear - O. cbn.
  induction a using (downward b).
  - rewrite range_empty by lia. replace a with (b + 1)%Z by lia. ring.
  - rewrite range_first, <- IHa, (plus_IZR a) by lia. ring.
Qed.

Lemma range_sign op unit s t f a b : (forall x y, allows s x -> allows t y -> allows t (op x y)) ->
  allows t unit -> (forall k, (a <= k <= b)%Z -> allows s (f k)) -> allows t (range op unit f a b).
Proof.
  intros C Z. induction a using (downward b); intro E; [now rewrite range_empty|].
  rewrite range_first by lia. apply C; [|apply IHa; intros]; apply E; lia.
Qed.

Lemma termwise {lo hi f y} s t : adds lo hi f y -> whole lo -> whole hi ->
  each lo hi (fun k => sign s (f k)) ->
  within (plus s t) t && within Eq0 t = true -> sign t y.
Proof.
  intros F L U E C. apply andb_prop in C. destruct C. pose proof L as [_ [a A]].
  pose proof U as [_ [b B]].
  pose proof (each_range _ _ _ a b L U A B E) as S. destruct (F a b L U A B) as [D V]; [apply S|].
  split; auto. rewrite V. apply (range_sign _ _ s);
    [exact (fun x y X Y => allows_within _ _ _ H (allows_plus _ _ x y X Y)) | | apply S].
  now apply (allows_within Eq0).
Qed.

Lemma Sum_strict f {lo hi} s t : whole lo -> whole hi -> sign Ge0 (hi -! lo) ->
  each lo hi (fun k => sign s (f k)) ->
  within (plus s t) t && within Eq0 t && within (plus s t) s = true -> sign s (Sum f lo hi).
Proof.
  intros L U O E C. rewrite !andb_true_iff in C. destruct C as [[C Z] P].
  pose proof L as [_ [a A]]. pose proof U as [_ [b B]]. apply (order_range _ _ _ _ A B) in O.
  pose proof (each_range _ _ _ a b L U A B E) as S.
  destruct (adds_Sum lo hi f a b L U A B) as [D V]; [apply S|].
  split; auto. rewrite V, range_first by auto.
  apply (allows_within _ _ _ P), allows_plus; [apply S; lia|].
  apply (range_sign _ _ s); [exact (fun x y X Y => allows_within _ _ _ C (allows_plus _ _ x y X Y))
    | now apply (allows_within Eq0) |].
  intros; apply S; lia.
Qed.

Lemma Product_sign f {lo hi} s t : whole lo -> whole hi -> each lo hi (fun k => sign s (f k)) ->
  within (times s t) t && within Gt0 t = true -> sign t (Product f lo hi).
Proof.
  intros L U E C. apply andb_prop in C. destruct C. pose proof L as [_ [a A]].
  pose proof U as [_ [b B]].
  pose proof (each_range _ _ _ a b L U A B E) as S.
  destruct (over_range Rmult 1 f lo hi a b L U A B) as [D V].
  split; [apply D, S|]. unfold Product. rewrite V.
  apply (range_sign _ _ s); [exact (fun x y X Y => allows_within _ _ _ H (allows_times _ _ x y X Y))
    | | apply S].
  now apply (allows_within Gt0), Rlt_0_1.
Qed.

Lemma range_unit {op unit} (M : monoid op unit) f a b :
  (forall k, (a <= k <= b)%Z -> f k = unit) -> range op unit f a b = unit.
Proof.
  induction a using (downward b); intro E; [now apply range_empty|].
  rewrite range_first, IHa, E; try lia; [apply M | intros; apply E; lia].
Qed.

Lemma range_swap {op unit} (M : monoid op unit) f a b c d :
  range op unit (fun i => range op unit (f i) c d) a b = range op unit (fun j => range op unit (fun
    i => f i j) a b) c d.
Proof.
  induction a using (downward b).
  - rewrite range_empty, (range_unit M); auto using range_empty.
  - rewrite range_first, IHa, <- (range_join M) by auto. apply (range_shift op unit 0). intros.
    symmetry.
    now apply (range_first op unit (fun i => f i k)).
Qed.

(* A range within another is that one, with the unit for the terms outside. *)
Lemma range_within {op unit} (M : monoid op unit) f g a b c d :
  (forall k, (a <= k <= b)%Z -> (c <= k <= d)%Z /\ g k = f k) ->
  (forall k, (c <= k <= d)%Z -> ~ (a <= k <= b)%Z -> g k = unit) ->
    range op unit f a b = range op unit g c d.
Proof.
  intros I O. destruct (Z_lt_le_dec b a); [rewrite range_empty, (range_unit M); auto; intros;
    apply O; lia|].
  destruct (I a) as [? _], (I b) as [? _]; try lia. pose proof M as (U & C & _).
  rewrite (range_split M g c (a - 1) d), Z.sub_add, (range_split M g a b d) by lia.
  rewrite (range_unit M g c), (range_unit M g (b + 1)), U, C, U by (intros; apply O; lia).
  apply (range_shift op unit 0). intros. symmetry. now apply I.
Qed.

Definition pairs lo hi (l u : R -> partial) (P : R -> R ->
  Prop) := each lo hi (fun i => each (l i) (u i) (P i)).

Definition holds_pair lo hi (l u : R -> partial) i j :=
  sign Ge0 (num i -! lo) /\ sign Ge0 (hi -! num i) /\ sign Ge0 (num j -! l i) /\ sign Ge0 (u i -!
    num j).

Definition keeps_whole (f : R -> partial) := forall k, whole (num k) -> whole (f k).

Lemma over_exchange {op unit} (M : monoid op unit) (f : R -> R -> partial) lo hi l u lo' hi' l' u' :
  whole lo -> whole hi -> keeps_whole l -> keeps_whole u -> whole lo' -> whole hi' ->
    keeps_whole l' -> keeps_whole u' ->
  pairs lo hi l u (fun i j => holds_pair lo' hi' l' u' j i) ->
    pairs lo' hi' l' u' (fun j i => holds_pair lo hi l u i j) ->
  same (over op unit (fun i => over op unit (f i) (l i) (u i)) lo hi)
    (over op unit (fun j => over op unit (fun i => f i j) (l' j) (u' j)) lo' hi').
Proof.
  intros L U W1 W2 L' U' W3 W4 P Q. pose (z x := Int_part (value x)).
  assert (Z : forall x, whole x -> value x = IZR (z x)) by (intros x [_ [k E]]; unfold z;
    now rewrite E, floor_IZR).
  pose (inside lo hi (l u : R -> partial) i j :=
    ((z lo <= i <= z hi) /\ (z (l (IZR i)) <= j <= z (u (IZR i))))%Z).
  pose proof (fun f lo hi L U => over_range op unit f lo hi _ _ L U (Z lo L) (Z hi U)) as O.
  pose proof (fun k (W := whole_integer k) => conj (W1 _ W) (conj (W2 _ W) (conj (W3 _ W)
    (W4 _ W)))) as V. cbv zeta in V.
  assert (T : forall lo hi l u lo' hi' l' u', whole lo -> whole hi -> whole lo' -> whole hi' ->
    (forall k, whole (l (IZR k)) /\ whole (u (IZR k)) /\ whole (l' (IZR k)) /\ whole (u' (IZR k)))
      ->
    pairs lo hi l u (fun i j => holds_pair lo' hi' l' u' j i) ->
    forall i j, inside lo hi l u i j -> inside lo' hi' l' u' j i).
  { clear - Z. intros lo hi l u lo' hi' l' u' L U L' U' V P i j [I J].
    destruct (V i) as (A & B & _), (V j) as (_ & _ & C & D).
    destruct (each_range _ _ _ _ _ A B (Z _ A) (Z _ B) (each_range _ _ _ _ _ L U (Z _ L)
      (Z _ U) P i I) j J) as (E & F & G & H).
    repeat split; [revert E | revert F | revert G | revert H]; apply order_range; auto. }
  pose proof (T _ _ _ _ _ _ _ _ L U L' U' V P) as There.
  assert (Back : forall j i, inside lo' hi' l' u' j i -> inside lo hi l u i j).
  { apply T; auto. intro k. destruct (V k) as (? & ? & ? & ?); auto. }
  clear T P Q.
  split.
  - split; intro D; apply O; auto; intros i I; apply O; try apply V; intros j J;
      [destruct (Back i j (conj I J)) as [A B] | destruct (There i j (conj I J)) as [A B]];
      apply (fun f lo hi L U => proj1 (proj1 (O f lo hi L U))) with (k := j) in D; auto;
      apply (fun f lo hi L U => proj1 (proj1 (O f lo hi L U))) with (k := i) in D; auto; apply V.
  - intros _. rewrite (proj2 (O _ _ _ L U)), (proj2 (O _ _ _ L' U')).
    pose (g i j := if ((z (l (IZR i)) <=? j) && (j <=? z (u (IZR i))))%Z then value (f (IZR i)
      (IZR j)) else unit).
    assert (Yes : forall i j, inside lo hi l u i j -> g i j = value (f (IZR i) (IZR j)))
      by (intros i j [_ [A B]]; unfold g; apply Z.leb_le in A, B; now rewrite A, B).
    assert (No : forall i j, ~ (z (l (IZR i)) <= j <= z (u (IZR i)))%Z -> g i j = unit)
      by (intros i j N; unfold g; destruct (_ && _) eqn:E; auto; lia).
    etransitivity; [|etransitivity; [apply (range_swap M g (z lo) (z hi) (z lo') (z hi'))|]];
      apply (range_shift op unit 0); intros k K; destruct (V k) as (A & B & C & D);
      rewrite Z.add_0_l, ?(proj2 (O _ _ _ A B)), ?(proj2 (O _ _ _ C D)).
    + apply (range_within M); auto. intros j J.
      split; [apply (There k j (conj K J)) | apply Yes, (conj K J)].
    + symmetry. apply (range_within M); intros i I; [pose proof (Back k i (conj K I)) as E; split;
        [apply E | auto]|].
      intro N. apply No. intro J. apply N, (There i k (conj I J)).
Qed.

Lemma over_blocks {op unit} (M : monoid op unit) f {lo n} d : whole lo -> whole n ->
  same (over op unit f lo (lo +! n *! num (IZR (Zpos d)) -! num 1))
    (over op unit (fun k => over op unit f (lo +! num k *! num (IZR (Zpos d)))
      (lo +! num k *! num (IZR (Zpos d)) +! num (IZR (Zpos d)) -! num 1)) (num 0) (n -! num 1)).
Proof.
  intros L N. pose proof L as [_ [a A]]. pose proof N as [_ [b B]].
  pose proof (whole_integer (Zpos d)) as W.
  pose proof (whole_mul (whole_integer (-1)) (whole_integer 1)) as O.
  pose proof (fun k => whole_add L (whole_mul (whole_integer k) W)) as F.
  destruct (over_range op unit f _ _ a (a + b * Zpos d - 1) L (whole_add (whole_add L (whole_mul N
    W)) O) A) as [D V];
    [rewrite minus_IZR, plus_IZR, mult_IZR, <- A, <- B; cbn; ring|].
  match goal with |- same _ (over _ _ ?g _ _) =>
    destruct (over_range op unit g _ _ 0 (b - 1) (whole_integer 0)
      (whole_add N O) eq_refl) as [D' V'] end;
    [rewrite minus_IZR, <- B; cbn; ring|].
  unshelve epose proof (fun k => over_range op unit f _ _ (a + k * Zpos d)
    (a + (k + 1) * Zpos d - 1)
    (F k) (whole_add (whole_add (F k) W) O) _ _) as I;
    [rewrite ?minus_IZR, plus_IZR, mult_IZR, ?plus_IZR, <- A; cbn; ring ..|].
  split; rewrite D, ?D', ?V, ?V'.
  - split; intros X k K; [apply I; intros; apply X; nia|].
    pose proof (Z.div_mod (k - a) (Zpos d) ltac:(easy)).
    pose proof (Z.mod_pos_bound (k - a) (Zpos d) eq_refl).
    apply (proj1 (proj1 (I ((k - a) / Zpos d)%Z))); [apply X|]; nia.
  - intros _. replace a with (a + 0 * Zpos d)%Z at 1 by lia. clear - M I. generalize 0%Z. intro k.
    induction k using (downward (b - 1)); [now rewrite !range_empty by nia|].
    rewrite (range_first _ _ _ k), <- IHk, (proj2 (I k)), (range_split M _ _ (a + (k + 1) * Zpos d -
      1)) by nia.
    now rewrite Z.sub_add.
Qed.
