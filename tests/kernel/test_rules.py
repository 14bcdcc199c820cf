"""Each side condition of each rule: a certificate that meets it, and one that only breaks it."""

import pytest

from exactinduct.kernel.certificate import FORMAT, VERSION, check
from exactinduct.kernel.work import RejectedError


def certificate(claim, where="", steps=(), lemmas=(), real=(), **witness):
    point = dict.fromkeys("nmkxyN", "1") | witness
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": claim,
        "where": where,
        "real": list(real),
        "witness": point,
        "lemmas": list(lemmas),
        "proofs": [list(steps)],
    }


def step(rule, **fields):
    return {"rule": rule, **fields}


def gauss(right="n*(n+1)/2", measure="n", back="n-1", where="n >= 0"):
    base = step("cases", form="n-1", proof=[step("fix", variable="n", value="0")])
    steps = [base, step("split", sum=0, at="n-1"), step("cite", lemma=0, values={"n": back})]
    lemma = {"integer": ["n"], "where": "n >= 0", "left": "Sum(k,(k,1,n))", "right": right}
    lemma |= {"measure": measure, "proof": steps}
    return certificate(f"Sum(k,(k,1,n)) == {right}", where, [step("cite", lemma=0)], [lemma])


def by_lemma(claim, where, lemma, real=(), use="rewrite", **values):
    return certificate(claim, where, [step("cite", lemma=0, values=values, use=use)], [lemma], real)


def telescoped(claim, where, telescope, **fields):
    return certificate(
        claim, where, [step("termwise", sum=0, index="k", telescope=telescope, **fields)]
    )


def exchanged(result):
    claim = f"Sum(Sum(1/(i+2*j),(j,1,i)),(i,1,n)) == {result}"
    return certificate(claim, "n >= 0", [step("exchange", sum=0, result=result)])


def subtracted(claim, relation, times):
    fact = step("have", left="n**2 + 1" if relation == ">" else "n**2", relation=relation)
    return certificate(claim, "", [fact | {"use": "subtract", "times": times}])


def parity(*remainders):
    even = [step("fix", variable="n", value=remainders[0])]
    steps = [
        step("quotient", variable="q", form="n", divisor=2),
        step("cases", form="n-2*q-1", proof=even),
    ]
    steps.append(step("fix", variable="n", value=remainders[1]))
    return steps


def blocks(upper, size):
    claim = f"Sum(1/k,(k,1,{upper})) == Sum(1/(2*k+1) + 1/(2*k+2),(k,0,n-1))"
    return certificate(claim, "n >= 0", [step("blocks", sum=0, size=size)])


EVEN_POWER = {"integer": ["n"], "left": "(-1)**(2*n)", "right": "1"}
CANCELS = {"generic": ["x"], "left": "x/x", "right": "1"}
FIXES_K = [step("fix", variable="k", value="-1")]
ACCEPTED = {
    "induction": gauss(),
    "telescoping": telescoped("Sum(1,(k,1,n)) == n", "n >= 0", "k"),
    "termwise bound": telescoped(
        "Sum(k,(k,1,n)) >= n", "n >= 0", "k", relation=">=", use="subtract"
    ),
    "generic lemma": by_lemma("y/y == 1", "y > 0", CANCELS, ["y"], x="y"),
    "exchange": exchanged("Sum(Sum(1/(i+2*j),(i,j,n)),(j,1,n))"),
    "reversal": certificate(
        "Sum(1/(k+1),(k,0,n)) == Sum(1/(n-k+1),(k,0,n))",
        "n >= 0",
        [step("reindex", sum=0, shift="n", reverse=True)],
    ),
    "parity": certificate("(-1)**n*(-1)**n == 1", "", parity("2*q", "2*q+1")),
    "strict fact": subtracted("n**2 + 1 > 0", ">", "1"),
    "integer gap": certificate("1/(2*n-1)*(2*n-1) == 1"),
    "floor of a real": certificate(
        "floor(x) <= x", "", [step("quotient", variable="q", form="x", divisor=1)], real="x"
    ),
    "blocks": blocks("2*n", 2),
    "product in two": certificate(
        "Product(k,(k,1,n)) == n*Product(k,(k,1,n-1))", "n >= 1", [step("split", sum=0, at="n-1")]
    ),
    "value that is not chosen": certificate(
        "Piecewise((1/n, n > 0), (1, True)) > 0", "n <= 0", n="0"
    ),
    "nonlinear whole value": by_lemma("(-1)**(2*n*m) == 1", "", EVEN_POWER, n="n*m"),
    "definition of a later word": certificate("harmonic(n) == 2*n")
    | {"definitions": {"harmonic(x)": "2*x"}},
    "Greek letter with no Latin twin": certificate("Ν*Ν >= 0", Ν="1"),
    "zero to the zero": certificate("0**0 == 1"),
    "negative top": certificate("binomial(-1, n) == (-1)**n", "n >= 0"),
    "negative count": certificate("rf(x, -2)*(x-1)*(x-2) == 1", "x > 2", real=["x"], x="3"),
    "bounds on constants": certificate("pi*n > 2*sqrt(2)*n", "n >= 1"),
    "power of a hidden zero": certificate("(x*x - x**2)**2 == 0"),
    "fact with a nonlinear argument": certificate(
        "x*x + x*y + y*y > 0", "sqrt(x*x+1) > 1, x > 0, y > 0", real="xy"
    ),
}
REJECTED = {
    "false base case": gauss(right="n*(n+1)/2 + 1"),
    "measure that does not fall": gauss(measure="0"),
    "measure that may be negative": gauss(measure="n-5"),
    "hypothesis at the same point": gauss(back="n"),
    "hypothesis outside its region": gauss(back="n-2"),
    "lemma outside its region": gauss(where="n >= -2"),
    "circular lemma": by_lemma(
        "1 == 2", "", {"left": "1", "right": "2", "proof": [step("cite", lemma=0)]}
    ),
    "real measure": by_lemma(
        "1 == 2",
        "",
        {"real": ["x"], "where": "x > 0", "left": "1", "right": "2", "measure": "x"}
        | {"proof": [step("cite", lemma=0, values={"x": "x/2"})]},
        x="1",
    ),
    "fraction for an integer": by_lemma(
        "2*(1/2) - 1 != 0",
        "",
        {"integer": ["n"], "left": "2*n-1", "relation": "!="},
        use="note",
        n="1/2",
    ),
    "generic lemma at its pole": by_lemma("y/y == 1", "y >= 0", CANCELS, ["y"], x="y"),
    "generic inequality": by_lemma(
        "y != 0", "", {"generic": ["x"], "left": "x", "relation": "!="}, ["y"], "note", x="y"
    ),
    "generic exponent": by_lemma("0**0 == 0", "", {"generic": ["x"], "left": "0**(x**2)"}, x="0"),
    "generic condition": by_lemma(
        "1 == 2", "", {"generic": ["x"], "where": "x == 0", "left": "1", "right": "2"}, x="0"
    ),
    "reversed range": telescoped("Sum(1,(k,1,n)) == n", "n >= -1", "k"),
    "pole in the telescope": telescoped("Sum(1/(k*(k+1)),(k,0,n)) == 0", "n >= 0", "-1/k"),
    "pole at the end of an empty range": telescoped(
        "Sum(0,(k,1,n)) == 0",
        "n == 0",
        "0/(k-1)",
    )
    | {"witness": {"n": "0"}},
    "strict termwise bound": telescoped(
        "Sum(k,(k,1,n)) > 0", "n >= 0", "0", relation=">", use="note"
    ),
    "index that is not new": certificate(
        "Sum(n,(j,1,2*n)) == 0", "n <= 1", [step("termwise", sum=0, index="n")]
    ),
    "split outside the range": certificate(
        "Sum(1,(k,1,n)) == Sum(1,(k,1,n+1)) + Sum(1,(k,n+2,n))",
        "n >= 0",
        [step("split", sum=0, at="n+1")],
    ),
    "fractional shift": certificate(
        "Sum(k,(k,0,n)) == Sum(k+1/2,(k,-1/2,n-1/2))",
        "n >= 0",
        [step("reindex", sum=0, shift="1/2")],
    ),
    "exchange with other limits": exchanged("Sum(Sum(1/(i+2*j),(i,1,n)),(j,1,n))"),
    "exchange with another summand": exchanged("Sum(Sum(1/(2*i+j),(i,j,n)),(j,1,n))"),
    "fix without an equation": certificate(
        "n == 0", "n >= 0", [step("fix", variable="n", value="0")]
    ),
    "fix of an integer by a real": certificate(
        "n == x", "n == x", [step("fix", variable="n", value="x")], real=["x"]
    ),
    "wrong remainder": certificate("(-1)**n == 1", "", parity("2*q", "2*q")),
    "quotient by zero": certificate(
        "1 == 2", "", [step("quotient", variable="q", form="0", divisor=0)]
    ),
    "negative multiplier": subtracted("-n**2 >= 0", ">=", "-1"),
    "weak fact for a strict goal": subtracted("n**2 > 0", ">=", "1"),
    "inequality for an equation": subtracted("n**2 == 0", ">=", "1"),
    "rewriting by an inequality": certificate("n**2 == 0", "", [step("have", relation=">=")]),
    "unproved premise": certificate("n == 0", "", [step("have")]),
    "floor of itself": certificate(
        "1 == 2", "", [step("quotient", variable="q", form="2*q + 5", divisor=2)]
    ),
    "floor of a pole": certificate(
        "floor(1/n) == floor(1/n)", "", [step("quotient", variable="q", form="1/n", divisor=1)]
    ),
    "cases on a pole": certificate("n == n", "", [step("cases", form="1/n")]),
    "blocks that leave a term over": blocks("2*n + 1", 2),
    "nonlinear fraction for an integer": by_lemma("(-1)**(n*m) == 1", "", EVEN_POWER, n="n*m/2"),
    "generic floor": by_lemma(
        "floor(y) + floor(-y) == -1",
        "",
        {"generic": ["x"], "left": "floor(x) + floor(-x) + 1"},
        "y",
        x="y",
    ),
    "no value chosen": certificate("0*Piecewise((1, n > 0)) == 0", "n >= 0"),
    "condition on an unchosen pole": certificate(
        "0/n == 0", "Piecewise((1/n, n > 0), (1, True)) > 0"
    ),
    "logarithm of a product of negatives": certificate(
        "log(x*y) == log(x) + log(y)", "x < 0, y < 0", real="xy", x="-1", y="-1"
    ),
    "power of an even power": certificate("(x**2)**y == x**(2*y)", "x < 0", real="xy", x="-1"),
    "root of a signed power": certificate("sqrt((-1)**n) == (-1)**(n/2)"),
    "harmonic number at a pole": certificate("harmonic(n) - harmonic(n-1) == 1/n", "n != 0"),
    "empty product": certificate("Product(k,(k,2,n)) > 1", "n >= 0"),
    "series taken as defined": certificate("Sum(k,(k,0,inf)) == Sum(k,(k,0,inf))"),
    "finite rule on a series": certificate(
        "Sum(0,(k,0,inf)) == 0", "", [step("termwise", sum=0, index="k")]
    ),
    "word outside its domain under an integral": certificate(
        "0*Integral(prior(spike(t, uniform), 0, 1), (t, 0, 2)) == 0"
    ),
    "definition of a word in use": certificate("f(n) == n")
    | {"definitions": {"f(x)": "harmonic(x)", "harmonic(x)": "x"}},
    "Greek letter beside its Latin twin": certificate("Ν > 0", "N >= 0, Ν > 0", Ν="1"),
    "definition that looks like a function": certificate("lοg(n) == n")
    | {"definitions": {"lοg(x)": "x"}},
    "cancelled pole": certificate("n/n == 1", "n >= 0"),
    "pole times zero": certificate("0*(1/n) == 0"),
    "pole inside a sum": certificate("Sum(1/k,(k,0,n)) == Sum(1/k,(k,0,n))", "n >= 0"),
    "reciprocal of a pole": certificate("1/gamma(0) == 0"),
    "rounding a real": certificate("x >= 1", "x > 0", real=["x"]),
    "real limit": certificate("Sum(1,(k,x,x)) == 1", real=["x"]),
    "root of a square": certificate("sqrt(x**2) == x", real=["x"]),
    "product of roots": certificate(
        "sqrt(x*y) == sqrt(x)*sqrt(y)", "x < 0, y < 0", real="xy", x="-1", y="-1"
    ),
    "real power of a negative": certificate("(-1)**x*(-1)**x == 1", real=["x"]),
    "symmetry with a negative top": certificate("binomial(n, m) == binomial(n, n-m)", "m >= 0"),
    "tight bound on pi": certificate("pi > 3.14159265358979323846264338327950289"),
    "empty region": certificate("1 == 2", "n > 1, n < 2"),
    "word outside its domain": certificate("prior(uniform, n, N) == 1/(N+1)", "N >= 0, n >= 0"),
    "weights that do not add up": certificate("prior(mixture(1, uniform, 1, uniform), 0, 1) == 1"),
    "gamma form of a value by convention": certificate(
        "binomial(1, k) != 0",
        "k == -1",
        [step("have", left="0*binomial(1, k)", use="note", proof=FIXES_K)],
        real=["k"],
        k="-1",
    ),
    "word in a condition outside its domain": certificate(
        "x >= 3/2", "x >= cdf(uniform, 2, 0, 0, 1)", real=["x"], x="2"
    ),
    "sum behind a word in a condition": certificate(
        "(1 - prior(uniform,N,N))/(1 - prior(uniform,N,N)) == 1",
        "N >= 0, prior(spike(1, uniform), N, N) > 0",
    ),
    "undefined witness": certificate("x == x", "x - x == 0", real=["x"], x="1/0"),
    "dropped argument": certificate("f(1/n) == 1") | {"definitions": {"f(x)": "1"}},
    "redefined function": certificate("gamma(n) == n") | {"definitions": {"gamma(x)": "x"}},
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_sound_step_is_accepted(name):
    assert check(ACCEPTED[name]).claim == ACCEPTED[name]["claim"]


@pytest.mark.parametrize("name", REJECTED)
def test_unsound_step_is_rejected(name):
    with pytest.raises(RejectedError) as rejection:
        check(REJECTED[name])
    assert "is missing" not in str(rejection.value)
