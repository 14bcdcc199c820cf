import shutil
import subprocess

import pytest

from exactinduct.language.latex import SIGNS, beyond_pdflatex, text_to_latex, words_to_latex
from exactinduct.language.layout import aligned, markdown_table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_character_compiles_or_is_named(tmp_path):
    escaped = [text_to_latex(chr(code)) for code in range(0x2300)]
    kept = [text for text in escaped if not beyond_pdflatex(text) and "\\u" not in text]
    inside = words_to_latex("".join(SIGNS) + "Müller #$%&_{}^~\\ \0")
    body = "\n".join([*kept, text_to_latex("Πληθυσμός ą 10⁶ $$"), f"${inside}$"])
    assert not beyond_pdflatex(body)
    document = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}"
    (tmp_path / "t.tex").write_text(document + "\n\\end{document}", "utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "t.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
    log = run.stdout.decode(errors="replace").splitlines()
    assert [line for line in log if line.startswith("!")] == []
    assert beyond_pdflatex(text_to_latex("Ж 人 é")) == "Ж人"


def test_columns_line_up_on_a_terminal():
    rows = [["name", "n"], ["人口", "10"], ["e\u0301\x1b", "2"]]
    assert aligned(rows).splitlines() == ["name    n", "人口   10", "e\u0301\\x1b   2"]
    assert markdown_table(rows[:1]) == "| name |   n |\n| ---- | --: |"
