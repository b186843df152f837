"""A scripted thesis, and roles that do their jobs on it as the briefs ask."""

import re
from pathlib import Path

from tests.support.play import Play, verdict

PREAMBLE = "\\documentclass{book}\\usepackage{amsmath}\n\\begin{document}\n"


def equation(formula, label=""):
    label = label and f" \\label{{{label}}}"
    return f"\\begin{{equation}}\n{formula}{label}\n\\end{{equation}}\n"


def chapter(number, size):
    """It opens with a law, or with a step from the chapter before. All the rest are identities."""
    lead = f"By \\eqref{{law{number - 1}}}," if number > 1 else "We take"
    text = f"\\chapter{{Topic {number}}}\\label{{ch:{number}}}\n{lead}\n"
    text += equation(f"{number} y = {3 * number} x", f"law{number}")
    for step in range(2, size + 1):
        k = 100 * number + step
        text += f"\\section{{Step {k}}}\n" * (step % 10 == 2) + "\nNext,\n"
        text += equation(f"{k}(x + 1) = {k} x + {k}")
    return text


def write_thesis(chapters, size):
    for number in range(1, chapters + 1):
        Path(f"ch{number}.tex").write_text(chapter(number, size))
    inputs = "".join(f"\\input{{ch{number}}}\n" for number in range(1, chapters + 1))
    Path("thesis.tex").write_text(f"{PREAMBLE}{inputs}\\end{{document}}\n")


def edit(name, old, new):
    text = Path(name).read_text()
    assert text.count(old) == 1
    Path(name).write_text(text.replace(old, new))


def annotator(job):
    if "overview.md" in job.reads:
        return "symbol x, y : real\n"
    lines = [] if "shared.claims" in job.reads else ["symbol x, y : real"]
    for before, tag in re.findall(r"(?s)(.*?)\\tag\{(.*?)\}", job.reads["work.md"]):
        source = re.search(r"By \((.*?)\)", before)
        lines.append(
            f"{tag} : "
            + (f"from {source[1]}" if source else "given a law" if "We take" in before else "identity")
        )
    return "\n".join(lines)


def verifier(job):
    """It confirms what the machine has found, and finds nothing else."""
    places = re.findall(r"(?m)^(\d+)\. (equation .*?): \$", job.brief)
    if not places:
        return verdict()
    readings = "".join(f"- {number}: confirmed\n" for number, _ in places)
    more = f"FIRST ERROR: {places[0][1]}\nEXPLANATION: The secret fix.\nREADINGS:\n{readings}"
    return verdict("major_flaw", issue=f"{places[0][1]} is false", more=more)


def check(flags="", **roles):
    return Play(
        f"thesis.tex {flags}", "alethic-check", **{"annotator": annotator, "verifier": verifier} | roles
    )


def parts_of(play, role):
    """The chapters that a role was given."""
    texts = [job.reads.get("work.md", "") for job in play.of(role)]
    return [int(match[1]) for text in texts if (match := re.search(r"Topic (\d+)", text))]
