def test_agreement_as_json(cli):
    result = cli("crosscheck", "law(uniform, 1, N)", "--let", "N=2", "--digits", 3, "--json")
    assert (result.status, result.json()["verdict"]) == (0, "agree")
    assert result.json()["routes"][0] == {"name": "definition", "value": "0.667"}


def test_a_single_route_is_undecided(cli):
    result = cli("crosscheck", "Least(law(uniform, n, 1e9) > 1e-8, (n, 0, 1e9))")
    assert result.status == 3
    assert "definition  skipped: its sums have more than" in result.out
