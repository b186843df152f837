"""Each part is an extra of pyproject.toml, which names its packages."""

from __future__ import annotations

import functools
import importlib.metadata
import re
import subprocess
from dataclasses import dataclass

DISTRIBUTION = "alethic-helpers"


@dataclass(frozen=True)
class Part:
    name: str
    feature: str
    trial: str  # Python that fails unless the part works
    is_default: bool = True  # the others are added on first use

    def __str__(self) -> str:
        return f"the part `{self.name}` ({self.feature})"


PARTS = {
    part.name: part
    for part in (
        Part(
            "check",
            "machine checks",
            "import flint, mpmath, pint, psutil, sympy, z3; z3.Solver().check(); pint.Quantity(1, 'm')",
        ),
        Part("compute", "the roles' scripts", "import mpmath, numpy, psutil, scipy.integrate, sympy"),
        Part("pdf", "reading a PDF", "import pypdf, cryptography.hazmat.primitives.ciphers"),
        Part(
            "page",
            "a result's page, and exports",
            "import uharfbuzz, ziamath; from alethic_helpers.reports.export import pandoc; "
            "pandoc.run('$x$', '--from=reader.lua')",
        ),
        Part("plot", "plots", "import matplotlib.figure"),
        Part("typeset", "export to PDF", "import typst; typst.compile(b'x')", is_default=False),
        Part(
            "run",
            "run, batch and bench",
            "import claude_agent_sdk, filelock, markdown_it, openpyxl, rich.progress",
            is_default=False,
        ),
    )
}


def requirements(part: Part) -> list[str]:
    lines = importlib.metadata.requires(DISTRIBUTION) or []
    found = (re.fullmatch(rf"""([^;]+); *extra == ['"]{part.name}['"]""", line) for line in lines)
    return [match[1].strip() for match in found if match]


def missing(part: Part) -> list[str]:
    """By the packages' records, which are unpacked last: one that was cut off halfway counts as missing."""
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in requirements(part)]
    return [name for name in names if not any(importlib.metadata.distributions(name=name))]


@functools.cache
def fault(part: Part, python: str) -> str | None:
    """Tried in another process, since a package that was built for another machine may crash this one."""
    command = [python, "-I", "-c", part.trial]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        return "it did not load in two minutes"
    except OSError as error:
        return str(error)
    said = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit code {done.returncode}"]
    return said[-1][:300] if done.returncode else None
