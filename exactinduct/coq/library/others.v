(* Choices, floors, harmonic numbers and logarithms. *)

Lemma cong_choose {t t' a a' b b'} : same t t' -> same a a' -> same b b' ->
  same (choose t a b) (choose t' a' b').
Proof.
  intros [[T U] V] A B. unfold choose. apply same_both; intros [D E]; cbn [defined value given].
  - rewrite <- V by auto. destruct Rle_dec; [destruct A as [[] ?] | destruct B as [[] ?]]; auto.
  - rewrite V by auto. destruct Rle_dec; [destruct A as [[] ?] | destruct B as [[] ?]]; auto.
Qed.

Lemma choose_first {t} a b : sign Ge0 t -> same (choose t a b) a.
Proof. intros [D P]. unfold choose. destruct Rle_dec; [now apply given_same | easy]. Qed.

Lemma choose_second {t} a b : sign Lt0 t -> same (choose t a b) b.
Proof. intros [D P]. unfold choose. destruct Rle_dec; [cbn in P; lra | now apply given_same]. Qed.

Lemma defined_test t a b : defined (choose t a b) -> defined t.
Proof. now intros []. Qed.

Lemma whole_floor {x} : defined x -> whole (ap1 floor x).
Proof. repeat split; cbn; eauto. Qed.

Lemma defined_floor {x} : defined x -> defined (ap1 floor x).
Proof. now split. Qed.

Lemma floor_below {x} : defined x -> sign Ge0 (x -! ap1 floor x).
Proof. intro. destruct (base_Int_part (value x)). repeat split; auto. cbn. lra. Qed.

Lemma floor_above {x} : defined x -> sign Gt0 (ap1 floor x +! num 1 -! x).
Proof. intro. destruct (base_Int_part (value x)). repeat split; auto. cbn. lra. Qed.

Lemma floor_unique x k : IZR k <= x < IZR k + 1 -> Int_part x = k.
Proof.
  intro. unfold Int_part. rewrite <- (tech_up _ (k + 1)); [lia | |]; rewrite plus_IZR; lra.
Qed.

Lemma floor_is x w : whole w -> sign Ge0 (x -! w) -> sign Lt0 (x -! w -! num 1) ->
  same (ap1 floor x) w.
Proof.
  intros [W [k K]] [[X _] A] [_ B]. apply same_intro; [now split | auto|]. cbn in *.
  rewrite K. apply f_equal, floor_unique. lra.
Qed.

Lemma floor_shift {w x} : whole w -> defined x -> same (ap1 floor (w +! x)) (w +! ap1 floor x).
Proof.
  intros [W [k K]] X. apply same_intro; repeat split; auto. cbn. rewrite K, <- plus_IZR.
  apply f_equal, floor_unique. rewrite plus_IZR. destruct (base_Int_part (value x)). lra.
Qed.

Lemma defined_harmonic {n} m : whole n -> sign Ge0 n -> defined (ap2 harmonic_of_order n (num m)).
Proof. intros [D W] [_ P]. now repeat split. Qed.

Lemma harmonic_value n k p : value n = IZR k ->
  value (ap2 harmonic_of_order n (num (IZR (Zpos p)))) = range Rplus 0 (fun j => powerRZ (IZR j)
    (Zneg p)) 1 k.
Proof.
  intro K. cbn - [powerRZ]. rewrite K, count_IZR, floor_IZR. unfold range. now rewrite Z.sub_add.
Qed.

Lemma harmonic_zero p : same (ap2 harmonic_of_order (num 0) (num (IZR (Zpos p)))) (num 0).
Proof.
  apply same_intro; [exact (defined_harmonic _ (whole_integer 0) (conj I (Rle_refl 0))) | exact I|].
  now rewrite (harmonic_value _ 0).
Qed.

Lemma harmonic_step {n} p : whole n -> sign Ge0 n ->
  same (ap2 harmonic_of_order (n +! num 1) (num (IZR (Zpos p))))
  (ap2 harmonic_of_order n (num (IZR (Zpos p))) +! (n +! num 1) ^! num (IZR (Zneg p))).
Proof.
  intros W P. pose proof W as [_ [k K]]. pose proof (sign_add P (conj I Rlt_0_1 :
    sign Gt0 (num 1))) as Q.
  assert (N : value (n +! num 1) = IZR (k + 1)) by (cbn; now rewrite K, plus_IZR). apply same_intro.
  - exact (defined_harmonic _ (whole_add W (whole_integer 1)) (weaken Ge0 Q eq_refl)).
  - exact (defined_add (defined_harmonic _ W P) (proj1 (sign_raised (Zneg p) Q eq_refl))).
  - destruct P as [_ P]. cbn in P. rewrite K in P. apply le_IZR in P.
    rewrite (harmonic_value _ _ _ N), (range_split Sum_monoid _ 1 k), (range_first _ _ _ (k + 1)),
      (range_empty _ _ _ (k + 1 + 1)) by lia.
    rewrite Rplus_0_r, <- (harmonic_value _ _ _ K), <- N, <- power_whole. reflexivity.
Qed.

Lemma harmonic_nonnegative {n} p : whole n -> sign Ge0 n ->
  sign Ge0 (ap2 harmonic_of_order n (num (IZR (Zpos p)))).
Proof.
  intros W P. split; [now apply defined_harmonic|]. destruct W as [_ [k K]].
  rewrite (harmonic_value _ _ _ K).
  apply (range_sign _ _ Ge0 Ge0); [exact Rplus_le_le_0_compat | now right|].
  intros j J. left. apply powerRZ_lt, IZR_lt. lia.
Qed.

Lemma Euler_positive : sign Gt0 Euler.
Proof. exact (conj I (exp_pos 1)). Qed.

Lemma defined_log {x} : sign Gt0 x -> defined (ap1 log x).
Proof. now intros []. Qed.

Lemma log_argument x : defined (ap1 log x) -> sign Gt0 x.
Proof. now intros []. Qed.

Lemma log_one : same (ap1 log (num 1)) (num 0).
Proof. apply same_intro; [exact (conj I Rlt_0_1) | exact I | exact ln_1]. Qed.

Lemma log_Euler : same (ap1 log Euler) (num 1).
Proof. apply same_intro; [exact Euler_positive | exact I | apply ln_exp]. Qed.

Lemma log_product {x y} : sign Gt0 x -> sign Gt0 y ->
  same (ap1 log (x *! y)) (ap1 log x +! ap1 log y).
Proof.
  intros X Y. apply same_intro; [exact (sign_mul X Y) | now apply defined_add | apply ln_mult;
    [apply X | apply Y]].
Qed.

Lemma log_power {x y} : sign Gt0 x -> defined y -> same (ap1 log (x ^! y)) (y *! ap1 log x).
Proof.
  intros X Y. apply same_intro; [exact (sign_power X Y) | now apply defined_mul|].
  cbn [value ap1 ap2]. rewrite power_positive by apply X. apply ln_exp.
Qed.

Lemma exp_log {x y} : sign Gt0 x -> defined y -> same (Euler ^! (y *! ap1 log x)) (x ^! y).
Proof.
  intros X Y. apply same_intro; [now apply (sign_power Euler_positive), defined_mul | now apply
    sign_power|].
  cbn [value ap2]. rewrite !power_positive by (apply X || apply exp_pos). unfold Rpower. cbn.
  now rewrite ln_exp, Rmult_1_r.
Qed.

Lemma sign_log {s} x : sign Gt0 x -> sign s (x -! num 1) -> sign s (ap1 log x).
Proof.
  intros X [_ S]. split; [exact X|]. destruct X as [_ X], (has_allows S) as (c & C & H).
  apply (allows_has c); auto.
  destruct c; cbn in *; rewrite <- ln_1; [apply f_equal | apply ln_increasing ..]; lra.
Qed.
