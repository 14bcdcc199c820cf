def test_bayesian_and_classical_sizes_side_by_side(cli):
    plans = cli("plan", "-N", 1000, "--tolerated", "1.9%", "--json").json()["plans"]
    sizes = {plan["method"]: plan["n"] for plan in plans}
    assert (sizes["uniform"], sizes["reference"], sizes["classical"]) == ("137", "92", "138")


def test_a_larger_sample_that_fails_is_named(cli):
    out = cli("plan", "-N", 1000, "--tolerated", 49, "--rate", "1/40", "--prior", "uniform").out
    assert "196 to 200 pass, and 201 to 219 fail" in out


def test_a_value_just_short_of_the_level_shows_it(cli):
    out = cli("plan", "-N", "1e9", "--level", "0.999", "--prior", "uniform").out
    row = next(line for line in out.splitlines() if line.startswith("uniform"))
    assert row.split() == ["uniform", "999000000", "0", "0.998999999", "0.999000000001", "0.001"]


def test_an_unreachable_level(cli):
    result = cli("plan", "-N", 100, "--failures", 1)
    assert result.status == 1
    assert result.out.count(" none") == 5


def test_the_cut_off_and_the_risk_of_each_plan(cli):
    words = ["-N", 5000, "--tolerated", 249, "--sensitivity", "0.98", "--specificity", "0.9"]
    *_, classical = cli("plan", *words, "--prior", "uniform", "--json").json()["plans"]
    assert (classical["n"], classical["failures"]) == ("221", "8")
    (bayesian, _) = cli(
        "plan", "-N", 500, "--tolerated", 24, "--prior", "reference", "--json"
    ).json()["plans"]
    assert (bayesian["n"], bayesian["risk"][:5]) == ("37", "0.139")
    assert "no better than chance" in cli("plan", "-N", 50, "--specificity", "0").err
