import csv
import io
import random
import re

import pytest
from cases import load

from exactinduct import ExactInductError, InputError, check, table
from exactinduct.publish.formats import FORMATS

LAW = "law(reference_law, n, N)"
INTERVAL = "[interval_lo(uniform, 0.9, r, 9, N), interval_hi(uniform, 0.9, r, 9, N)]"


def judged(printed, formula, **options):
    (finding,) = check(f'value\n"{printed}"\n', formula, **options).findings
    return finding


def test_exactly_the_wrong_published_numbers_are_flagged():
    cases, text = load("published"), io.StringIO()
    csv.writer(text).writerows([("formula", "value"), *((c["expr"], c["printed"]) for c in cases)])
    verdicts = [finding.verdict for finding in check(text.getvalue()).findings]
    assert verdicts == ["right" if case["printed_is_right"] else "wrong" for case in cases]


@pytest.mark.parametrize("format", [*FORMATS, "xlsx"])
@pytest.mark.parametrize(
    ("expressions", "axes", "options"),
    [
        (LAW, ("n=0..44,1e9", "N=40,1e12,inf"), {"decimals": 3, "caption": "Law, for n = 0..44"}),
        (LAW, ("N=1,2,7", "n=0..2"), {"exact": True}),
        ("law(P, 9, N) - 1/7", ("P=uniform,beta(1/2,2)", "N=9,1e9"), {"direction": "up"}),
        ("1 - law(P, 9, N)", ("N=9,1e9", "P=uniform,beta(1/2,2)"), {"digits": [2, 30]}),
        ("n/3", ("n=1,2", "N=5,6"), {"decimals": 0}),
        ("N/3", ("n=1,2", "N=5,6"), {}),
        ("level/7", ("level=0.9,1/3,1.125,-sqrt(2)",), {}),
        (["law(uniform, n, N)", "-n/N"], ("n=1,9", "N=8,1e8"), {"direction": ["down", "up"]}),
        ({"lower (%)": "n/7", "upper": "n/3"}, ("n=0", "N=1,2"), {"decimals": ["exact", 2]}),
        (["law(uniform, n, N)", "law(reference, n, N)"], ("n=1,2", "N=5,6"), {"grouped": True}),
        ("n*level + c", ("n=1,2", ["c=0,1", "level=90%,95%"]), {}),
        ("[n/7, n/3]", ("n=1,2,1e9",), {"digits": 3}),
        ([INTERVAL, "mean(uniform, r, 9, N)"], ("r=3,4", "N=50,inf"), {"decimals": 2}),
        (LAW, ("(n,N)=(5,100),(9,200)",), {}),
        (LAW, ("n=1..3", "N=10..120:10"), {"decimals": 6}),
        (LAW, ("n=1..50", "N=50..170:10"), {"decimals": 6, "caption": "Long and wide"}),
        ("alpha*n_1 + n2", ("alpha=1,2", ["n_1=3,4", "n2=5,6"]), {}),
        (["2*n", "1/3", "n"], ("n=1..50",), {"caption": "Long"}),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_what_is_written_is_read_back(tmp_path, format, expressions, axes, options):
    result = table(expressions, *axes, **options)
    cells = [cell for row in result.rows() for cell in row[len(result.variables) :] if cell]
    count = len(cells) + sum(cell.startswith("[") for cell in cells)
    if format == "xlsx":
        result.write(source := tmp_path / "t.xlsx")
    else:
        source = result.render(format)
    report = check(source, expressions, direction=options.get("direction", "nearest"))
    assert (report.checked, report.wrong) == (count, [])


@pytest.mark.parametrize("format", FORMATS)
def test_one_changed_cell_among_many_is_found(format):
    written = table(LAW, "n=1..60", "N=100,inf", decimals=6).render(format)
    (wrong,) = check(written.replace("0.975963", "0.975936"), LAW).wrong
    assert (wrong.at, wrong.correct) == ({"n": "50", "N": "100"}, "0.975963")


def test_headings_that_are_formulas_need_no_other():
    written = table([LAW, "law(uniform, n, N)"], "n=1..3", "N=9").render("csv")
    assert check(written).checked == 6


@pytest.mark.parametrize(
    "text",
    [
        "n\\N,100,1e3\n50,0.9263,\n100,,0.9623\n",
        "N\\n,50,100\n100,0.9263,n/a\n1000,—,0.9623\n",
        "\ufeffTable 1; a title;;\r\n;;\r\nn / N;100;1 000\r\n50;0,9263;\r\n;;\r\n100;;96,23 %\r\n",
        ",,\n,n,N = 100,N=10^3,Remarks\n,50,.9263,,doubtful\n,100,,9.623E-01\nSource: 2009\n",
        ",N=100,N=1000\n50,0.9263\n100,,0.9623\n",
        "Exported,2024\nnote,Value,N,n\nx,0.9263,100,50\n,0.9623,1000.0,100\n",
        ",Sample size (n),Population N,Probability (%)\n0,50,100,92.63\n1,100,1000,96.23\n",
        "n,N,value\n(items),(items),(probability)\n50,100,0.9263\nN,n,value\n1000,100,0.9623\n",
        "| $n$ | 100 | 1000 |\n|---|---|---|\n| 50 | **0.9263** | |\n| 100 | | 0.9623 |\n",
        r"""\begin{tabular}{l|cc} \multirow{2}{*}{$n$} & \multicolumn{2}{c}{Population size $N$}\\
        \cline{2-3} & 100 & $1\,000$ \\ \hline 50 & 0.9263$^*$ & -- \\ 100 & & 96.23\% \\
        \multicolumn{3}{l}{$^*$ See section 4.} \end{tabular}""",
        "\\begin{tabular}{SSS}\\toprule {$n$} & {$N$} & {value} \\\\\n"
        "50 & 100 & 0.9263 \\\\ 100 & \\num{1e3} & 0.9623 \\end{tabular}",
        "\\begin{tabularx}{\\textwidth}{XXX} n & N=100 & N=1000 \\\\\n"
        "n=50 & 0.9263 \\\\ n=100 & & 0.9623 \\end{tabularx}",
        "\\diagbox{$n$}{$N$} & 100 & 1000 \\\\\n50 & 0.9263 & \\\\\n100 & & 0.9623 \\\\\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.txt").write_bytes(text.encode())
    report = check(tmp_path / "t.txt", LAW)
    assert [(f.at["n"], f.at["N"], f.verdict) for f in report.findings] == [
        ("50", "100", "wrong"),
        ("100", "1000", "right"),
    ]


def test_columns_may_be_named_after_priors():
    text = "n,uniform,reference\n1,2/3,3/4\n"
    formulas = [f"succession({prior}, n, n, 9)" for prior in ("uniform", "reference")]
    for asked, count in [
        (formulas, 2),
        ("succession(P, n, n, 9)", 2),
        ({"Reference": formulas[1]}, 1),
    ]:
        report = check(text, asked)
        assert (report.checked, report.wrong) == (count, [])
    assert check("n,value,reference\n1,2/3,Broad 1918\n", formulas[0]).checked == 1


def test_a_named_row_is_not_taken_for_a_header():
    assert check("n\\k,1,2\n1,0.5,0.5\nn=2,1,0.9\n", "n/2").checked == 4


def test_a_table_may_lie_on_its_side():
    report = check(
        "n,1,2,3\nprobability,2/3,3/4,5/6\n", "succession(uniform, n, n, N)", let={"N": 9}
    )
    assert [finding.correct for finding in report.wrong] == ["4/5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('n,N,value\n100,100,"1,000"\n', "line 2, column 3: '1,000' is ambiguous"),
        ("n\\N;1,000\n100;0,9623\n", "line 1, column 2: '1,000' is ambiguous"),
        ("n,N,value\n100,1,000,0.9623\n", "line 2, column 4: .* no heading"),
        ("n,N,value\n5,9,about 0.9\n", "line 2, column 3: 'about 0.9' is not a number"),
        ("n,N,value\n5,9,0.9\n6,9,tbd\n", "line 3, column 3: 'tbd' is not a number"),
        ("n,N,value\n5,9,0.9\n,9,0.9\n", "line 3, column 1: the value of n is missing"),
        ("n\\N,9\n5,0.9\nl0,0.9\n", "line 3, column 1: 'l0' is not a value of n"),
        ("n\\N,9,1O\n5,0.9,0.9\n", "line 1, column 3"),
        ("n\\N,1O,9\n5,0.9,0.9\n", "line 1, column 2"),
        ("n,1O,9\n5,0.9,0.9\n", "line 1, column 2"),
        ("n\\N,,9\n5,0.9,0.9\n", "line 2, column 2: .* no heading"),
        ("N,N,VALUE\n5,9,0.9\n", "two columns are headed N"),
        ("n,size,value\n5,9,0.9\n", "N has no column"),
        ("n,M,value\n5,9,0.1\nn,N,value\n9,9,1\n", "line 1: N has no column"),
        ("n,N\n5,9\n", "no column is headed value"),
        (",9,10\n5,0.9,0.9\n", "no header"),
        ("n,N,value\n", "nothing was checked"),
        ("n\\N,9\n5,\n6,-\n", "nothing was checked"),
        ("\n\n", "no table"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(InputError, match=message):
        check(text, LAW)


def test_a_decimal_mark_settles_what_is_ambiguous():
    assert check('n,N,value\n100,"1,000",0.9623\n', LAW, decimal_mark="point")
    assert check("n;N;value\n9;9;1,000\n50;100;0,976\n", LAW)


@pytest.mark.parametrize(
    ("printed", "formula", "correct"),
    [
        ("0.3", "1/3", None),
        ("0.30", "1/3", "0.33"),
        ("33.4%", "1/3", "33.3%"),
        ("3%", "1/3", "33%"),
        ("3.3e-1", "1/3", None),
        ("3.4e1%", "1/3", "33%"),
        ("1e-3%", "0", "0%"),
        ("2/6", "1/3", None),
        ("333333333333333333/1000000000000000000", "1/3", "1/3"),
        ("22/7", "pi", "3.14159265358979"),
        ("0.1562", "5/32", None),
        ("0.1563", "5/32", None),
        ("9.99e0", "9.995", None),
        ("1.00e1", "9.995", None),
        ("-9.99e0", "-9.995", None),
        ("9.99e0", "9.9951", "10.0"),
        ("0.1563", "5/32 - 1e-60*pi", "0.1562"),
        ("-0.00", "-1e-9", None),
        ("0.67", "-2/3", "-0.67"),
        ("0.666…", "2/3", None),
        ("0.665...", "2/3", "0.667"),
        ("> 0.999", "1 - 1e-50", None),
        ("> 0.999", "0.999", "0.9990000"),
        ("≥ 0.999", "0.999", None),
        ("< 1e-4", "2e-4", "0.00020000"),
        ("0.00E+00", "1e-400", "1E-400"),
        ("1.8211e-50352", "posterior(reference, 9400, 9400, 10000, 10**9)", None),
        ("1e999999999999", "1", "1"),
        ("0.5", "law(uniform, 3, 2)", "undefined"),
        ("#DIV/0!", "1/0", None),
        ("NaN", "1/2", "1/2"),
    ],
)
def test_a_number_is_judged_at_its_own_precision(printed, formula, correct):
    finding = judged(printed, formula)
    assert (finding.correct if finding.is_wrong else None) == correct
    assert finding.verdict != "undecided"


def test_a_whole_number_among_fractions_is_exact():
    assert [f.correct for f in check("n,value\n1,1/2\n4,1\n", "n/(n + 1)").wrong] == ["4/5"]


def test_a_bound_is_judged_in_its_direction():
    assert judged("0.34", "1/3", direction="up").verdict == "right"
    assert judged("0.33", "1/3", direction="up").correct == "0.34"


def test_what_cannot_be_decided_does_not_pass():
    report = check(
        "value\n0/1\n", "log(6) - log(2) - log(3) + sqrt(2 + sqrt(3)) - (sqrt(6) + sqrt(2))/2"
    )
    assert (bool(report), report.checked, len(report.undecided)) == (False, 0, 1)


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("0.9759", "truncated, not rounded"),
        ("0.975962", "last digit off by one"),
        ("0.975964", "last digit off by one (rounded up)"),
        ("0.975967", "last digit off"),
        ("0.957963", "two digits swapped"),
        ("0.875963", "one digit mistyped"),
        ("0.975963446110971", "last digit off, as in floating point"),
        ("0.9263", "the N = inf value"),
        ("0.9903", "another prior: uniform_law"),
        ("0.976752", "n off by one (n + 1)"),
        ("0.976242", "N off by one (N - 1)"),
        ("0.0240", "the complement, 1 - value"),
        ("97.60", "a percentage with no % sign"),
        ("0.1234", None),
    ],
)
def test_likely_causes(printed, cause):
    expected = (cause,) if cause else ()
    assert judged(printed, "law(reference_law, 50, 100)").causes == expected
    assert judged(printed, LAW, let={"n": 50, "N": 100}).causes == expected


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_table_gives_a_report_or_a_clear_error():
    generator = random.Random(5)
    samples = [table(LAW, "n=1,2,1e6", "N=5,inf", caption="A").render(f) for f in FORMATS]
    samples.append("n;N;value\n1;5;0,5\n2;inf;3/4\n")
    pieces = [
        *"\n\t\\,;&|\"'{}[]$%<>-=./^ 019nNe\0é",
        "\\\\",
        "1e999999",
        "inf",
        "\\multicolumn{3}",
    ]
    outcomes = set()
    for _ in range(600):
        text = generator.choice(samples)
        for _ in range(generator.randint(1, 4)):
            start = generator.randrange(len(text))
            end = start + generator.choice([0, 0, 1, 1, 9])
            text = text[:start] + generator.choice(pieces) + text[end:]
        try:
            outcomes.add(bool(check(io.StringIO(text), LAW)))
        except ExactInductError as error:
            assert re.match("the table.{10,400}$", str(error), re.S)
            outcomes.add("error")
    assert outcomes == {True, False, "error"}
