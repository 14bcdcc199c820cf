"""Imports run one way, and the kernel stays apart."""

import ast
import subprocess
import sys

LAYERS = [
    "errors",
    "limits",
    "text_io",
    "language",
    "hints",
    "kernel",
    "numeric",
    "symbolic",
    "inputs",
    "value",
    "models",
    "evaluation",
    "prover",
    "coq",
    "readers",
    "publish",
    "referee",
    "cli",
    "__main__",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_each_layer_imports_only_those_before_it(repository):
    package = repository / "exactinduct"
    edges = {
        (path.relative_to(package).parts[0].removesuffix(".py"), name.split(".")[1])
        for path in package.rglob("*.py")
        for name in imports(path)
        if name.startswith("exactinduct.") and name != "exactinduct.__version__"
    }
    assert len(edges) > 30
    assert [edge for edge in edges if LAYERS.index(edge[1]) > LAYERS.index(edge[0])] == []


def modules_loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(result.stdout.split())


def test_the_kernel_loads_neither_sympy_nor_the_search(repository):
    files = (repository / "exactinduct" / "kernel").glob("*.py")
    loaded = modules_loaded_by(
        "\n".join(f"import exactinduct.kernel.{path.stem}" for path in files)
    )
    assert "exactinduct.kernel.rules" in loaded
    assert not loaded & {"sympy", "mpmath", "exactinduct.prover", "exactinduct.numeric"}


def test_a_numeric_eval_loads_neither_sympy_nor_mpmath():
    loaded = modules_loaded_by(
        "from exactinduct.cli.main import main\nmain(['eval', 'law(reference_law, 9, 1e30)'])"
    )
    assert "exactinduct.numeric.arithmetic.balls" in loaded
    assert not loaded & {"sympy", "mpmath", "numpy"}
