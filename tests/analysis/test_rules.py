"""Each side condition of each analytic rule: a proof that meets it, and one that breaks it."""

import pytest

from exactinduct.kernel.certificate import FORMAT, VERSION, check
from exactinduct.kernel.work import RejectedError


def certificate(claim, *steps, where="", lemmas=()):
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": claim,
        "where": where,
        "real": ["a", "x"],
        "witness": {"a": "3/2", "x": "1/2", "m": "1"},
        "lemmas": list(lemmas),
        "proofs": [list(steps)],
    }


def step(rule, **fields):
    return {"rule": rule, "binder": 0, "index": "k", **fields}


def limit(body, value, where="", **fields):
    taken = step(
        "decompose", index="n", primitive=body, boundary=value, **{"beyond": ["n"]} | fields
    )
    return certificate(f"Limit({body}, n, oo) == {value}", taken, where=where)


def evaluated(binder, primitive, value, where=""):
    taken = step("decompose", primitive=primitive, boundary=value)
    return certificate(f"{binder} == {value}", taken, where=where)


def converges(binder, where=""):
    return certificate(f"{binder} == {binder}", step("converge"), where=where)


def cited(theorem, **values):
    return step("classical", theorem=theorem, values=values)


def geometric(where):
    claim = "Sum(rf(1,k)*x**k/factorial(k), (k,0,oo)) == 1/(1 - x)"
    return certificate(claim, cited("binomial series", a="1", z="x"), where=where)


def paired(term):
    claim = f"Sum({term}, (k,0,oo)) == 0"
    return certificate(claim, step("regroup", size=2), step("decompose"))


def even_part(source):
    pairs = "x**(2*k)/factorial(2*k) + x**(2*k + 1)/factorial(2*k + 1)"
    whole = step("regroup", size=2, source=f"Sum({source}**k/factorial(k), (k,0,oo))")
    claim = f"Sum({pairs}, (k,0,oo)) == exp({source})"
    return certificate(claim, whole, cited("exponential series", z=source))


def changed(value, bounds, primitive, total):
    change = step("change", value=value, bounds=bounds)
    last = step("decompose", primitive=primitive, boundary=total)
    return certificate(f"Integral(1, (t,0,1)) == {total}", change, last)


def cut_at_zero(body, primitives, total):
    halves = (step("decompose", primitive=g, boundary=value) for g, value in primitives)
    return certificate(f"Integral({body}, (t,-1,1)) == {total}", step("cut", at="0"), *halves)


def interchanged(upper):
    each = step("decompose", index="n", primitive="1/n", beyond=["n"])
    zeros = {"rule": "termwise", "sum": 0, "index": "j", "proof": [each]}
    claim = f"Limit(Sum(1/n, (j,1,{upper})), n, oo) == 0"
    return certificate(claim, step("interchange"), zeros, where="m >= 1")


def monotone(claim, primitive, bounds, relation, boundary, where="", **fields):
    fields |= {"primitive": primitive, "bounds": bounds, "relation": relation, "boundary": boundary}
    return certificate(claim, step("monotone", **{"use": "subtract"} | fields), where=where)


def by_lemma(sort):
    proof = [step("decompose", index="n", primitive="x + 1/n", boundary="x", beyond=["n"])]
    fact = {"rule": "have", "left": "Limit(x + 1/n, n, oo)", "right": "x", "proof": proof}
    lemma = {sort: ["x"], "left": "x**2", "right": "x*x", "proof": [fact]}
    return certificate("x**2 == x*x", {"rule": "cite", "lemma": 0}, lemmas=[lemma])


PAIRS = {
    "the value of a limit": (limit("(n + 1)/n", "1"), limit("(n + 1)/n", "0")),
    "a limit that is infinite": (limit("log(n)/n", "0"), limit("n/log(n)", "0")),
    "a limit that oscillates": (limit("(-1)**n/n", "0"), limit("(-1)**n", "0")),
    "the rounding error of a floor": (
        limit("floor(x*n)/n", "x"),
        limit("floor(x*n) - x*n", "0"),
    ),
    "a power's exponent": (limit("n**(1 - a)", "0", "a > 1"), limit("n**(1 - a)", "0", "a >= 1")),
    "a power's base": (limit("x**n", "0", "0 < x < 1"), limit("x**n", "0", "0 < x <= 1")),
    "a negative base": (limit("(-x)**n", "0", "0 < x < 1"), limit("(-x)**n", "0", "0 < x <= 1")),
    "a leading coefficient that may be 0": (
        limit("1/(x*n + 1)", "0", "x > 0"),
        limit("1/(x*n + 1)", "0", "x >= 0"),
    ),
    "an inner limit taken first": (limit("(1 + 1/n)**n", "exp(1)"), limit("(1 + 1/n)**n", "1")),
    "an expansion that is too short": (
        limit("(1 + 1/n)**(n**2)/exp(n)", "exp(-1/2)", order=3),
        limit("(1 + 1/n)**(n**2)/exp(n)", "1", order=2),
    ),
    "gamma towards its poles": (
        limit("1/(gamma(n + 1/2))", "0"),
        limit("1/gamma(1/2 - n)", "0"),
    ),
    "an assumption that fails far out": (
        limit("Min(1, Max(0, 5 - n))", "0", beyond=["n - 5"]),
        limit("Min(1, Max(0, 5 - n))", "1", beyond=["4 - n"]),
    ),
    "a body that is never defined": (
        limit("0*log(n)", "0"),
        limit("0*log(-n)", "0"),
    ),
    "a limit among generic variables": (by_lemma("real"), by_lemma("generic")),
    "a boundary term at infinity": (
        evaluated("Sum(1/(k*(k + 1)), (k,1,oo))", "k/(k + 1) - 1/(k*(k + 1))", "1"),
        evaluated("Sum(1/(k*(k + 1)), (k,1,oo))", "k/(k + 1) - 1/(k*(k + 1))", "0"),
    ),
    "a divergent geometric series": (
        evaluated("Sum(x**k, (k,0,oo))", "x**k/(x - 1)", "1/(1 - x)", "0 < x < 1"),
        evaluated("Sum(a**k, (k,0,oo))", "a**k/(a - 1)", "1/(1 - a)", "a > 1"),
    ),
    "Grandi's series": (
        evaluated("Sum((-1/2)**k, (k,0,oo))", "-2/3*(-1/2)**k", "2/3"),
        evaluated("Sum((-1)**k, (k,0,oo))", "-1/2*(-1)**k", "1/2"),
    ),
    "a pole among the terms": (
        evaluated("Sum(1/((k - 3)*(k - 2)), (k,4,oo))", "-1/(k - 3)", "1"),
        evaluated("Sum(1/((k - 3)*(k - 2)), (k,1,oo))", "-1/(k - 3)", "-1/2"),
    ),
    "a pole inside an integral": (
        evaluated("Integral(1/t**2, (t,1,2))", "-1/k", "1/2"),
        evaluated("Integral(1/t**2, (t,-1,1))", "-1/k", "-2"),
    ),
    "a primitive that jumps": (
        evaluated("Integral(0, (t,1,2))", "sqrt(k**2)/k", "0"),
        evaluated("Integral(0, (t,-1,1))", "Piecewise((1, k >= 0), (0, True))", "1"),
    ),
    "an integral that diverges at 0": (
        evaluated("Integral(t**(a - 2), (t,0,1))", "k**(a - 1)/(a - 1)", "1/(a - 1)", "a > 1"),
        evaluated("Integral(t**(x - 2), (t,0,1))", "k**(x - 1)/(x - 1)", "1/(x - 1)", "x < 1"),
    ),
    "a range that may be reversed": (
        evaluated("Integral(Abs(t), (t,0,x))", "k**2/2", "x**2/2", "x > 0"),
        evaluated("Integral(Abs(t), (t,0,x))", "k**2/2", "x**2/2"),
    ),
    "parts that diverge": tuple(
        certificate(
            "Sum(0, (k,1,oo)) == 0",
            step("decompose", parts=[{"term": term}, {"term": term, "times": "-1"}]),
            step("converge"),
        )
        for term in ("1/k**2", "1/k")
    ),
    "a series with no proof of convergence": (
        converges("Sum(1/k**2, (k,1,oo))"),
        certificate("Sum(1/k**2, (k,1,oo)) == Sum(1/k**2, (k,1,oo))"),
    ),
    "the edge of convergence": (
        converges("Sum(1/k**a, (k,1,oo))", "a > 1"),
        converges("Sum(1/k**a, (k,1,oo))", "a >= 1"),
    ),
    "logarithms at the edge": (
        converges("Sum(1/(k*log(k)**2), (k,2,oo))"),
        converges("Sum(1/(k*log(k)), (k,2,oo))"),
    ),
    "an early term with no value": (
        converges("Sum(1/(k - 1)**2, (k,2,oo))"),
        converges("Sum(1/(k - 1)**2, (k,0,oo))"),
    ),
    "the lower end of an integral": (
        converges("Integral(exp(t)/sqrt(t), (t,0,1))"),
        converges("Integral(exp(t)/t, (t,0,1))"),
    ),
    "the upper end of an integral": (
        converges("Integral(1/sqrt(1 - t), (t,0,1))"),
        converges("Integral(1/(1 - t), (t,0,1))"),
    ),
    "the sign of a series": tuple(
        certificate(f"Sum({term}/k**2, (k,1,oo)) > 0", step("converge", relation=">", use="note"))
        for term in ("1", "(-1)**k")
    ),
    "terms that do not tend to 0": (
        paired("(-1)**k/(floor(k/2) + 1)"),
        paired("(-1)**k"),
    ),
    "runs of another series": (even_part("x"), even_part("(2*x)")),
    "a cut that passes over a pole": tuple(
        certificate(
            f"Sum(1/(k*(k + 1)), (k,{start},oo)) == {total}",
            step("cut", at="1"),
            step("decompose", binder=place, primitive="-1/k", boundary="1"),
        )
        for start, total, place in (("2", "1/2", 0), ("0", "1", 1))
    ),
    "a cut where the integrand has no value": (
        cut_at_zero("Abs(t)", [("-k**2/2", "1/2"), ("k**2/2", "1/2")], "1"),
        cut_at_zero("t/t", [("k", "1"), ("k", "1")], "2"),
    ),
    "an integral turned round": tuple(
        certificate(
            f"Integral(1, (t,1,0)) == {total}",
            step("cut", at="0"),
            step("decompose", primitive="k", boundary="1"),
        )
        for total in ("-1", "1")
    ),
    "the new bounds": (
        changed("k**2", ["0", "1"], "k**2", "1"),
        changed("k**2", ["0", "2"], "k**2", "4"),
    ),
    "a change of variable that falls": (
        changed("1/k", ["1"], "-1/k", "1"),
        changed("1/k", ["1"], "1/k", "-1"),
    ),
    "a change of variable that turns back": (
        changed("(k**2 + k)/2", ["0", "1"], "(k**2 + k)/2", "1"),
        changed("2*k**2 - k", ["0", "1"], "2*k**2 - k", "1"),
    ),
    "a limit taken inside a sum that grows": (interchanged("m"), interchanged("n")),
    "a limit taken inside an integral": tuple(
        certificate(
            f"Limit(Integral((n + 1)*t**n, (t,0,1)), n, oo) == {total}",
            step("decompose", index="n", beyond=["n"], primitive="1", boundary="1", proof=[inner])
            if total == "1"
            else step("interchange"),
        )
        for total in ("1", "0")
        for inner in [step("decompose", primitive="k**(n + 1)", boundary="1")]
    ),
    "the side of a limit": (
        monotone("1/m > 0", "-1/(m + k)", ["0"], ">", "1/m", "m >= 1"),
        monotone("-1/m > 0", "1/(m + k)", ["0"], ">", "-1/m", "m >= 1"),
    ),
    "a strict bound from a weak one": (
        monotone("exp(x) - 1 >= 0", "exp(k)", ["0", "x"], ">=", "exp(x) - 1", "x > 0", real=True),
        monotone("exp(x) - 1 > 0", "exp(k)", ["0", "x"], ">=", "exp(x) - 1", "x > 0", real=True),
    ),
    "the mean value theorem on no interval": (
        monotone("exp(x) - 1 > 0", "exp(k)", ["0", "x"], ">", "exp(x) - 1", "x > 0", real=True),
        monotone("exp(x) - 1 > 0", "exp(k)", ["0", "x"], ">", "exp(x) - 1", "x >= 0", real=True),
    ),
    "steps that are only nonzero": tuple(
        monotone("1/m != 0", "-1/(m + k)", ["0"], relation, "1/m", "m >= 1", use="note")
        for relation in (">", "!=")
    ),
    "the conditions of a theorem": (geometric("0 < x < 1"), geometric("0 < x <= 1")),
    "the name of a theorem": tuple(
        certificate("Sum(x**k/factorial(k), (k,0,oo)) == exp(x)", cited(name, z="x"))
        for name in ("exponential series", "any series")
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_the_sound_proof_is_accepted_and_the_other_is_not(name):
    sound, unsound = PAIRS[name]
    assert check(sound).claim == sound["claim"]
    with pytest.raises(RejectedError) as rejection:
        check(unsound)
    assert "is missing" not in str(rejection.value)
