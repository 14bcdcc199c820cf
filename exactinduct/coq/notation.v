(** Part 3. The statement. Each comparison says that both its sides are defined. *)

Local Coercion IZR : Z >-> R.
Local Coercion num : R >-> partial.
Local Coercion ap1 : unary >-> Funclass.
Local Coercion ap2 : binary >-> Funclass.
Notation integer := Z.
Notation real := R.
Notation Prior := (partial -> partial -> partial).
Definition prior (P : Prior) R N := P R N.
Declare Scope claim_scope.
Notation "x + y" := (ap2 add x y) : claim_scope.
Notation "x - y" := (ap2 add x (ap2 mul (num (IZR (-1))) y)) : claim_scope.
Notation "- x" := (ap2 mul (num (IZR (-1))) x) : claim_scope.
Notation "x * y" := (ap2 mul x y) : claim_scope.
Notation "x / y" := (ap2 mul x (ap2 power y (num (IZR (-1))))) : claim_scope.
Notation "x ^ y" := (ap2 power x y) : claim_scope.
Notation "x == y" := (compare eq x y) (at level 70) : claim_scope.
Notation "x != y" := (compare (fun a b => a <> b) x y) (at level 70) : claim_scope.
Notation "x < y" := (compare Rlt x y) : claim_scope.
Notation "x <= y" := (compare Rle x y) : claim_scope.
Notation "x > y" := (compare Rgt x y) : claim_scope.
Notation "x >= y" := (compare Rge x y) : claim_scope.
Local Open Scope Z_scope.
Local Open Scope claim_scope.
