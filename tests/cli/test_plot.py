import pytest

pytest.importorskip("matplotlib")


@pytest.mark.parametrize(
    "words",
    [
        ("law(P, 5, N)", "--x", "N=10..1e3:x10", "--curves", "P=uniform,reference", "--log-x"),
        ("--prior", "beta(2, 1)", "-r", 4, "-n", 5, "-N", 20, "--size", 3, 2),
    ],
)
def test_both_kinds_of_figure(cli, tmp_path, words):
    assert cli("plot", *words, "-o", tmp_path / "f.svg").status == 0
    assert "<svg" in (tmp_path / "f.svg").read_text()


@pytest.mark.parametrize("words", [(), ("n", "--x", "n=1,2", "-N", 5), ("-n", 9, "-N", 5)])
def test_a_failure_leaves_the_old_figure(cli, tmp_path, words):
    (tmp_path / "f.png").write_text("old")
    assert cli("plot", *words, "-o", tmp_path / "f.png").status == 2
    assert (tmp_path / "f.png").read_text() == "old"


def test_without_matplotlib_the_fix_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("exactinduct.publish.drawing.can_draw", lambda: False)
    assert "pip install matplotlib" in cli("plot", "-n", 1, "-N", 2, "-o", tmp_path / "f.png").err
