"""Measures the LaTeX reader: `speed`, or `documents FILE...` for real documents.

An equation number is scored where LaTeX has left its .aux files beside the document. It needs macOS or Linux.
"""

from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import split_display
from alethic_helpers.notation.markdown import find_displays
from alethic_helpers.notation.tokens import tokenize
from alethic_helpers.sources.read import read_source
from alethic_helpers.sources.tex.standard import KNOWN

TIME_LIMIT, MEMORY_LIMIT_MB = 12, 500
# A fresh process. It reads twice, so that loading the libraries does not flatter the ratio.
READ = """
import pathlib, resource, sys, time
from alethic_helpers.sources.read import read_source
read_source(pathlib.Path(sys.argv[1]))
start = time.process_time()
read_source(pathlib.Path(sys.argv[2]))
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
PREAMBLE = r"""\documentclass{book}
\usepackage{amsmath,physics,siunitx}
\newcommand{\avg}[2][t]{\left\langle #2 \right\rangle_{#1}}
\begin{document}
"""
SECTION = r"""\section{Step NUMBER}
By \eqref{eq:NUMBER}, the mean $\avg{v}$ of a body of \SI{2.5}{\kilo\gram} follows. % a remark
The \emph{same} holds for each of the other bodies, whatever their masses and wherever they began.
\begin{align}
  \dv{E}{t} &= \avg[x]{F v} + \abs{\pdv[2]{U}{x}} \label{eq:NUMBER} \\
  &= \qty(a + b)^2 \nonumber
\end{align}

"""
_DEFINED = re.compile(
    r"\\(?:[gex]?def|let|(?:re|provide|new)+command\*?|Declare\w+\*?|\w+DocumentCommand)\s*\{?\s*(\\[A-Za-z]+)"
)
_LABEL = re.compile(r"\\label\{(.*?)\}")
_AUX_LABEL = re.compile(r"\\newlabel\{([^{}]*)\}\{\{((?:[^{}]|\{[^{}]*\})*)\}(.*)")


def speed() -> bool:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        paths = {sections: Path(folder, f"{sections}.tex") for sections in (1, 1000, 10_000)}
        for sections, path in paths.items():
            body = "".join(SECTION.replace("NUMBER", str(number)) for number in range(sections))
            path.write_text(f"{PREAMBLE}{body}\\end{{document}}\n")
        for path in (paths[1000], paths[10_000]):
            command = [sys.executable, "-c", READ, paths[1], path]
            runs = [[float(word) for word in subprocess.check_output(command).split()] for _ in range(3)]
            seconds = statistics.median(run[0] for run in runs)
            memory = max(run[1] for run in runs) / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"{path.stat().st_size / 2**20:5.2f} MB of LaTeX: {seconds:6.2f} s, {memory:4.0f} MB")
            figures.append((seconds, memory))
    ratio = figures[1][0] / figures[0][0]
    print(f"Ten times the length takes {ratio:.1f}x the time (limit {TIME_LIMIT}x, in {MEMORY_LIMIT_MB} MB).")
    return ratio <= TIME_LIMIT and figures[1][1] < MEMORY_LIMIT_MB


def aux_text(path: Path) -> str:
    text = path.read_text(errors="replace") if path.is_file() else ""
    return text + "".join(aux_text(path.parent / name) for name in re.findall(r"\\@input\{(.*?)\}", text))


def document(path: Path, *, verbose: bool) -> None:
    try:
        source = read_source(path)
    except AlethicError as error:
        return print(f"{path}: refused. {error}")
    # Found by a plain search, so that a definition which the reader missed still counts.
    texts = [*source.files.values(), *(own.read_text(errors="replace") for own in path.parent.glob("*.cls"))]
    own = {name for text in texts for name in _DEFINED.findall(text)} - KNOWN
    own -= {"\\begin", "\\end", "\\label", "\\tag"}
    counts: Counter[str] = Counter()
    for display in find_displays(source.text):
        left = [name for name in re.findall(r"\\[A-Za-z@]+", display.latex) if name in own or "@" in name]
        links = split_display(tokenize(display.latex)).links
        counts["macro left" if left else "split" if links else "no link"] += 1
        if verbose and (left or not links):
            print(f"  {left or 'no link'}: {' '.join(display.latex.split())[:200]}")
    total = max(1, counts.total())
    print(f"{path}: {counts['split'] / total:.1%} of {counts.total()} displays split; {dict(counts)}")

    aux = aux_text(path.with_suffix(".aux"))
    displays = "".join(display.latex for display in find_displays(source.text))
    # A label in the prose may have the anchor of the equation before it. One that we lost still counts.
    in_displays = set(_LABEL.findall(displays))
    in_prose = set(_LABEL.findall(source.text)) - in_displays
    printed = {
        label: re.sub(r"[{}]", "", number)
        for label, number, anchor in _AUX_LABEL.findall(aux)
        if not label.endswith("@cref")
        and (label in in_displays or ("{equation." in anchor and label not in in_prose))
    }
    missed = {
        label: (source.labels.get(label), number)
        for label, number in printed.items()
        if source.labels.get(label) != number
    }
    if printed:
        wrong = sum(ours is not None for ours, _ in missed.values())
        print(
            f"  {len(printed) - len(missed)} of {len(printed)} numbers as in the .aux files; {wrong} differ"
        )
    return print(f"  {missed}") if verbose and missed else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "documents"])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    arguments = parser.parse_args()
    if arguments.what == "speed":
        return int(not speed())
    for path in arguments.files:
        document(path, verbose=arguments.verbose)
    return 0


if __name__ == "__main__":
    sys.exit(main())
