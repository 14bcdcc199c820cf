import pytest


def test_the_tortoises_fit_one_screen(cli):
    lines = cli("infer", "-n", 55, "-N", "150..250").out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert lines[2].split() == ["N", "reference_law", "uniform_law", "reference", "uniform"]
    assert lines[3].split()[-5:-2] == ["150", "0.969634", "0.988817"]
    assert lines[4].split()[:3] == ["250", "0.959945", "0.986263"]
    assert "0.991071" in lines[5]


def test_json_with_failures_and_a_census(cli):
    words = ["-n", 4, "-r", 3, "-N", "4,9", "--prior", "beta(1, 1)", "--exact", "--json"]
    census, sample = cli("infer", *words).json()["results"]
    assert (census["succession"], census["mean"], census["lower_bound"]) == (None, "3", "3")
    assert (sample["law"], sample["succession"], sample["mean"]) == ("0", "2/3", "19/3")


def test_near_certainty_does_not_look_certain(cli):
    assert "> 0.999999" in cli("infer", "-n", "1e20", "-N", "1e21").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-N", "50..250"], "n = 55 exceeds the population size N = 50"),
        (["-N", "250..150"], "backwards"),
        (["-N", "1,000"], "write 1000"),
        (["-N", "100", "--prior", "jefreys"], "did you mean jeffreys"),
    ],
)
def test_bad_input(cli, words, cause):
    result = cli("infer", "-n", 55, *words)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_a_bound_at_no_places_is_still_true(cli):
    assert "< 1\n" in cli("infer", "-n", 55, "-N", 200, "--decimals", 0, "--prior", "uniform").out


def test_a_bound_out_of_reach_leaves_the_other_answers(cli):
    result = cli("infer", "-n", "1e13", "-r", "5e12", "-N", "1e15", "--prior", "uniform", "--json")
    (row,) = result.json()["results"]
    assert (row["succession"], row["lower_bound"]) == ("0.5", None)
    assert "steps" in result.err
