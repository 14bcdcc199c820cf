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
    assert row.split() == ["uniform", "999000000", "0", "0.998999999", "0.999000000001"]


def test_an_unreachable_level(cli):
    result = cli("plan", "-N", 100, "--failures", 1)
    assert result.status == 1
    assert result.out.count(" none") == 5
