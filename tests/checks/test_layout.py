"""What the docs say of the checker's shape."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import alethic_helpers
from alethic_helpers.words.en import reasons

PACKAGE = Path(alethic_helpers.__file__).parent
CHECKER = PACKAGE / "checker"
WORDS = {key.removeprefix("reason."): text for key, text in reasons.WORDS.items()}


def nodes(path):
    return ast.walk(ast.parse(path.read_bytes()))


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def imports(path, modules):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in modules else node.module for name in inner)


def test_the_kernel_is_short_and_stands_alone():
    paths = list((CHECKER / "kernel").glob("*.py"))
    count = sum(len(path.read_bytes().splitlines()) for path in paths)
    assert count <= 1500
    assert f"{count:,} lines" in (PACKAGE.parent / "docs/checker.md").read_text(encoding="utf-8")
    assert {name.partition(".")[0] for path in paths for name in imports(path, ())} <= sys.stdlib_module_names


def test_no_imports_go_round_in_a_circle():
    paths = {module_of(path): path for path in PACKAGE.rglob("*.py") if "demo_run" not in path.parts}
    graph = {module: set(imports(path, paths)) & paths.keys() for module, path in paths.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(paths)


def test_every_reason_has_words_with_its_own_facts():
    used = set()
    for path in CHECKER.rglob("*.py"):
        for node in nodes(path):
            name = (
                getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""
            )
            if name in ("reason", "Unsure", "doubt") and isinstance(code := node.args[0], ast.Constant):
                wanted = set(re.findall(r"(?<!\{)\{(\w+)\}", WORDS[code.value]))
                assert wanted <= {keyword.arg for keyword in node.keywords}, (path.name, code.value)
        used |= set(re.findall(r'"(\w+)"', path.read_text(encoding="utf-8")))
    assert WORDS.keys() - used == {"as_series", "as_limit"}
