import io

import pytest

LAW = "law(reference_law, n, N)"


@pytest.fixture
def printed(tmp_path):
    path = tmp_path / "printed.csv"
    path.write_text("n\\N,100,inf\n50,0.9263,0.9263\n200,,0.9617\n")
    return path


def test_json_names_what_is_wrong(cli, printed):
    result = cli("check", printed, "--formula", LAW, "--json")
    (wrong,) = result.json()["wrong"]
    assert (result.status, result.json()["checked"]) == (1, 3)
    assert (wrong["printed"], wrong["correct"]) == ("0.9263", "0.9760")
    assert (wrong["place"], wrong["cause"]) == ("line 2, column 2", "the N = inf value")


def test_reports_for_people(cli, printed, tmp_path):
    text = cli("check", printed, "--formula", LAW).out
    assert "printed 0.9263, correct 0.9760" in text and "0.9617" not in text
    cli("check", printed, "--formula", LAW, "--markdown", "--all", "-o", tmp_path / "r.md")
    assert "| 0.9617 | | right |" in " ".join((tmp_path / "r.md").read_text().split())


def test_a_pasted_table_that_is_right_passes(cli, monkeypatch):
    pasted = io.TextIOWrapper(io.BytesIO(b"n\tlow\thigh\n1\t0.33\t0.34\n"))
    monkeypatch.setattr("sys.stdin", pasted)
    columns = "--formula", "n/k", "--column", "high", "--formula", "n/3", "--column", "low"
    result = cli("check", "-", *columns, "--let", "k=3", "--round", "down,up")
    assert (result.status, result.out) == (0, "standard input: 2 checked, all right\n")


def test_bad_input_has_status_two(cli, printed):
    assert "--formula" in cli("check", printed).err
    assert cli("check", printed, "--formula", LAW, "-o", printed).status == 2
    assert cli("check", printed.with_name("absent.csv"), "--formula", LAW).status == 2
    printed.write_text('n,N,value\n5,5,"1,000"\n')
    result = cli("check", printed, "--formula", LAW)
    assert result.status == 2 and "--decimal-mark" in result.err
