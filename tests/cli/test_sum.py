"""`exactinduct sum`."""


def test_a_closed_form_with_its_certificate(cli, tmp_path):
    path = tmp_path / "sum.json"
    run = cli("sum", "Sum(binomial(n,k), (k,0,n))", "--where", "n >= 0", "--certificate", path)
    assert (run.status, run.out) == (0, "2**n\nproved for n >= 0 (whole n)\n")
    assert "== 2**n" in cli("verify", path).out


def test_a_recurrence_as_json(cli):
    fields = cli("sum", "Sum(factorial(k), (k,1,n))", "--json").json()
    assert (fields["kind"], fields["verdict"]) == ("recurrence", "proved")
    assert (fields["formula"], fields["conditions"]) == (
        "S(n) - S(n - 1) == factorial(n)",
        "n >= 1",
    )


def test_nothing_found(cli):
    run = cli("sum", "Sum(mode(uniform, 1, 2, k), (k,2,n))", "--where", "2 <= n <= 9")
    assert run.status == 3 and "mode" in run.out


def test_a_claim_is_not_a_sum(cli):
    assert cli("sum", "n == n").status == 2
