"""Explanations: what they say, that it is true, and that it can be typeset."""

import inspect
import re
import shutil
import subprocess
from functools import cache
from itertools import count

import pytest

from exactinduct import DomainError, evaluate, find_sum, prove
from exactinduct.kernel.certificate import RULES
from exactinduct.kernel.syntax import to_fmpq
from exactinduct.kernel.work import Budget
from exactinduct.language import tree
from exactinduct.language.parser import parse
from exactinduct.prover.claim import Claim
from exactinduct.prover.core.points import meets
from exactinduct.prover.core.proof import inferences, theorems_of
from exactinduct.prover.core.regions import samples
from exactinduct.prover.explanation import narrate, rules, sums
from exactinduct.prover.explanation.lines import Line
from exactinduct.prover.explanation.notation import Notation
from exactinduct.prover.explanation.widths import narrowed
from exactinduct.prover.output.display import public_tree
from exactinduct.prover.search import Search

CLAIMS = {
    "induction": ("Sum(binomial(n,k)/(k+1), (k,0,n)) == (2**(n+1)-1)/(n+1)", "n >= 0"),
    "spike": ("law(spike(w, uniform), n, N) <= 1", "1 <= n <= N, 0 < w <= 1"),
    "two sums": ("succession(uniform_law, n, n, N) <= 1", "1 <= n < N"),
    "restriction": ("prior(restrict(uniform, 1, N), R, N) == 1/N", "1 <= R <= N"),
    "inequality": ("factorial(n) > 2**n", "n >= 4"),
    "floor": ("floor(n/2) + ceiling(n/2) == n", ""),
    "series": ("Sum(k*x**k/factorial(k), (k,1,oo)) == x*exp(x)", "x > 0"),
    "limit": ("Limit(sqrt(n)*binomial(2*n,n)/4**n, n, oo) == 1/sqrt(pi)", ""),
    "integral": ("Integral(t**n*exp(-b*t), (t,0,oo)) == factorial(n)/b**(n+1)", "n >= 0, b > 0"),
    "monotone": ("log(1 + x) <= x", "x > -1"),
    "greek": ("Sum(rf(α,k_1)/factorial(k_1), (k_1,0,n)) == rf(α+1,n)/factorial(n)", "n >= 0"),
    "letters": ("Sum(S*G**F, (F,0,B)) == S*(G**(B+1) - 1)/(G - 1)", "B >= 0, G > 1"),
}


@cache
def proved(name):
    result = prove(*CLAIMS[name], timeout=120)
    assert result.verdict == "proved", result
    return result


def test_an_induction_has_every_part():
    text = proved("induction").explain()
    parts = "For whole n", "Idea.", "By induction on n", "Base case n == 0", "Telescoping term"
    places = [text.index(part) for part in (*parts, "Boundary", "Recurrence", "hypothesis")]
    assert places == sorted(places) and "Lemma" not in text


@pytest.mark.parametrize("name", CLAIMS)
def test_no_line_holds_clutter(name):
    text = proved(name).explain()
    clutter = r"\*\*0\b|(?<![\w/])0\*|binomial\(0,|binomial\([^(),]*, 0\)|rgamma|is_zero|_\d+_"
    assert not re.search(clutter, text), text
    stated, cited = re.findall(r"^Lemma (\d+)", text, re.M), re.findall(r"(?<=[ s]) ?(\d+)", text)
    assert stated == [str(number) for number in range(1, len(stated) + 1)]
    assert set(stated) <= set(cited)


def test_a_claim_about_the_model_is_short_and_names_its_sums():
    text = proved("two sums").explain()
    assert "S1/S2 <= 1" in text and "[R == N]" in text and "square brackets" in text
    assert len(text.splitlines()) < 60 and text.count("\nLemma") <= 3


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("series", "exponential series (DLMF"),
        ("limit", "Stirling's formula"),
        ("integral", "gamma integral"),
        ("monotone", "increasing"),
    ],
)
def test_a_classical_theorem_is_named(name, words):
    assert words in proved(name).explain()


def test_every_rule_has_words():
    source = "".join(inspect.getsource(module) for module in (narrate, rules, sums))
    assert [rule for rule in RULES.values() if not re.search(rf"\b{rule.__name__}\b", source)] == []


def test_only_what_starts_an_induction_is_a_base_case():
    claim = (
        "Integral(t**n*exp(-t), (t,x,oo))/factorial(n) == Sum(exp(-x)*x**k/factorial(k), (k,0,n))"
    )
    text = prove(claim, "n >= 0, x >= 0", timeout=120).explain()
    assert set(re.findall(r"Base cases? (\w+)", text)) == {"n"}


def test_every_lemma_is_proved_and_says_where_it_holds():
    claim = "succession(beta(a, b), r, n, N) == (r + a)/(n + a + b)"
    text = prove(claim, "0 <= r <= n < N, a > 0, b > 0", timeout=120).explain()
    assert text.count("where both sides are defined:") == text.count("\nLemma") > 0
    text = prove("law(reference_law, n, N) <= 1", "1 <= n <= N", timeout=120).explain()
    lemmas = text.split("\nLemma")[1:]
    assert "A divisor that occurs is not 0, by Lemma" in text
    assert all("Base case" in lemma for lemma in lemmas if "induction" in lemma)


def test_the_last_case_has_no_needless_bound():
    assert "Now let x == 0." in proved("monotone").explain()


def test_new_letters_avoid_those_of_the_claim():
    assert not re.search(r"\b[SFG]\(", proved("letters").explain())


def as_number(node):
    if isinstance(node, tree.Items):
        return tree.Piecewise((parse("1"), parse("0")), (*node.items, tree.TRUE))
    return tree.map_children(node, as_number)


@pytest.mark.parametrize("name", ["induction", "spike", "two sums", "restriction"])
def test_each_simplified_formula_has_the_value_of_its_term(name):
    statement, compared = Claim(*CLAIMS[name]).statement, 0
    search = Search(float("inf"))
    proof = search.solve(statement.goal(statement.links[0], Budget(work=10**12)))
    proofs = [proof, *(theorem.steps for theorem in theorems_of([proof]))]
    for taken in (taken for steps in proofs for taken in inferences(steps)):
        scope = taken.after.scope
        for term in (taken.fact.left, taken.fact.right) if taken.fact else (taken.after.term,):
            shown = as_number(Notation(statement.sorts, ()).formula(term, scope))
            for point in filter(lambda p: meets(p, scope), samples(scope, (0, 3))):
                values = {x: to_fmpq(value) for x, value in point.items()}
                try:
                    expected = evaluate(public_tree(term), values).fixed(20)
                except DomainError:
                    continue
                assert evaluate(shown, values).fixed(20) == expected
                compared += 1
    assert compared


@pytest.mark.parametrize(
    "text",
    [
        "Sum(k*(a + b*k + a*b*k**2 + 7*a**2*k + 3*b**2 + 5*a*b + k**3 + 11*a)/(k + a), (k,1,4))",
        "gamma(a + b + 1)*gamma(a + b + 2)*gamma(a + b + 3)*gamma(a + b + 4)*gamma(a + b + 5)/a",
    ],
)
def test_the_names_of_long_parts_stand_for_them(text):
    first, *named = narrowed([Line(0, (), parse(text))], map("Q{}".format, count(1)).__next__)
    values = {line.shown[0].left: line.shown[0].right for line in named}

    def restored(node):
        return restored(values[node]) if node in values else tree.map_children(node, restored)

    assert values
    assert evaluate(restored(first.shown), a=2, b=3) == evaluate(text, a=2, b=3)


def test_results_are_typeset_in_a_notebook():
    results = proved("induction"), proved("induction").explain(), prove("a_b**2 > 0", real="a_b")
    for shown in (*results, find_sum("Sum(k, (k, 0, n))", "n >= 0")):
        latex = shown._repr_latex_()
        assert latex.startswith(r"$\begin{array}") and latex.count("$") == 2
        assert "Claim" in latex and "**" not in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_explanations_compile(tmp_path):
    results = [
        *map(proved, CLAIMS),
        prove("my_f(n+1) < my_f(n)", "n >= 0", definitions={"my_f(y)": "binomial(2*y,y)/4**y"}),
        prove("a_b**2 > 0"),
    ]
    parts = [*(result.latex() for result in results), *(r._repr_latex_() for r in results)]
    document = r"\documentclass{article}\usepackage{amsmath}\begin{document}%s\end{document}"
    (tmp_path / "proofs.tex").write_text(document % "\n\n".join(parts), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "proofs.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout[-1000:]
