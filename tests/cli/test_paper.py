from fractions import Fraction

import brute
import pytest


def test_the_paper_is_reproduced_and_its_errors_are_found(cli, tmp_path):
    pytest.importorskip("matplotlib")
    result = cli("paper", "-o", tmp_path / "out", "--json")
    report = result.json()
    assert (result.status, report["undecided"]) == (0, [])

    numbers = [f for f in report["wrong"] if f["verdict"] == "wrong"]
    assert [(f["printed"], f["correct"]) for f in numbers] == [
        ("0.9263", "0.9760"),
        ("0.9617", "0.9760"),
    ]
    assert numbers[0]["cause"] == "the N = inf value" and "1 - 50/100" in numbers[1]["cause"]

    claims = {f["place"]: f for f in report["claims"] if f["verdict"] != "proved"}
    assert {place: f["verdict"] for place, f in claims.items()} == {
        "(1), over the stated range of r": "refuted",
        "(4) and (10), as stated": "undefined",
        "(19), as stated": "undefined",
        "Lemma 1, as stated": "undefined",
        "(22), as stated": "undefined",
        "After (25): it exceeds (22)": "refuted",
    }

    def law(a, n, N):
        return brute.posterior(brute.spiked(Fraction(1, 2), brute.beta(a, a, N), [N]), n, n)[N]

    point = {k: int(v) for k, v in claims["After (25): it exceeds (22)"]["counterexample"].items()}
    assert law(1, **point) <= law(Fraction(1, 2), **point)

    folder = tmp_path / "out"
    _, at_fifty, _ = (folder / "figure1.csv").read_text().split("\n")[51].split(",")
    assert Fraction(at_fifty) == round(law(Fraction(1, 2), 50, 100), 10)
    assert "150 & 0.970 & 0.989 & 0.991 & 0.999" in (folder / "tortoises.tex").read_text()
    assert (folder / "figure1.pdf").read_bytes().startswith(b"%PDF")
    report = " ".join((folder / "report.md").read_text("utf-8").split())
    assert "| 0.9617 | 0.9760 | wrong |" in report
