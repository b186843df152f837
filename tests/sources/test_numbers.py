"""Where LaTeX and its packages are installed, it is asked too, so that what is expected is what it prints."""

import re
import shutil
import subprocess

import pytest

from tests.sources.support import paper, read

CASES = {
    "rows": (
        "article",
        "",
        r"E \[x\] \begin{align}a\nonumber\\ b\begin{cases}1\\2\end{cases}L\\c\tag{*}L\\[1ex]d L\\\end{align} E",
        "1 2 * 3 5",
    ),
    "one number": (
        "article",
        "",
        r"\begin{multline}a\\b L\end{multline}\begin{equation}\begin{split}a\\b\end{split}L\end{equation}"
        r"\begin{equation}a\notag\end{equation}\begin{eqnarray}a L\\b L\end{eqnarray}",
        "1 2 3 4",
    ),
    "a label waits for a number": ("article", "", r"\begin{align}a L\nonumber\\b\end{align}", "1"),
    "tags": (
        "article",
        r"\newcommand\numberthis{\addtocounter{equation}{1}\tag{\theequation}}",
        r"E \begin{align*}a\\b\numberthis L\end{align*} \begin{equation}a\tag{\theequation b}L\end{equation} E",
        "1 2 2b 3",
    ),
    "a display in a box in a display": (
        "article",
        "",
        r"\begin{equation}\parbox{1cm}{\begin{align*}a\end{align*}}\stepcounter{equation}\tag{\theequation}L"
        r"\end{equation} E",
        "2 3",
    ),
    "subequations": (
        "report",
        "",
        r"\chapter{A} E \begin{subequations}L E \begin{gather}a L\\b L\end{gather}\end{subequations} E",
        "1.1 1.2 1.2a 1.2b 1.2c 1.3",
    ),
    "a book": (
        "book",
        "",
        r"\frontmatter\chapter{P} E \mainmatter\chapter{A} E \chapter*{B} E \chapter[C]{C} E "
        r"\appendix\chapter{D} E \backmatter\chapter{F} E",
        "1 1.1 1.2 2.1 A.1 A.2",
    ),
    "within sections": (
        "article",
        r"\numberwithin{equation}{section}",
        r"E \section{A} E \section*{B}\subsection{C} E \appendix\section{D} E",
        "0.1 1.1 1.2 A.1",
    ),
    "within sections of chapters": (
        "report",
        r"\numberwithin{equation}{section}",
        r"\chapter{A}\section{B} E \chapter{C} E \section{D} E",
        "1.1.1 2.0.1 2.1.1",
    ),
    "through chapters": (
        "report",
        r"\counterwithout{equation}{chapter}",
        r"\chapter{A} E \chapter{B} E",
        "1 2",
    ),
    "a supplement": (
        "article",
        "",
        r"E \setcounter{equation}{0}\renewcommand{\theequation}{S\Roman{equation}} E E",
        "1 SI SII",
    ),
    "with theorems": (
        "article",
        r"\newtheorem{lemma}[equation]{Lemma}",
        r"E \begin{lemma}x\end{lemma} E",
        "1 3",
    ),
    "appendices": (
        "report",
        r"\usepackage{appendix}",
        r"\chapter{A} E \begin{appendices}\chapter{B} E \chapter{C} E \end{appendices}",
        "1.1 A.1 B.1",
    ),
    "cases": ("article", r"\usepackage{cases}", r"\begin{numcases}{f=}1&a\\2&b\end{numcases} E", "3"),
    "koma": ("scrbook", "", r"\chapter{A} E \addchap{B} E \appendix\chapter{C} E", "1.1 1.1 A.1"),
    "memoir": ("memoir", "", r"\chapter{A} E \appendix\chapter{C} E", "1.1 A.1"),
    "amsart": ("amsart", "", r"\section{A} E \appendix\section{B} E", "1 2"),
    "revtex": ("revtex4-2", "", r"\section{A} E \appendix\section{B} E \section{C} E", "1 A1 B1"),
    "one appendix": ("revtex4-2", "", r"\section{A} E \appendix*\section{B} E", "1 A.1"),
    "mnras": ("mnras", "", r"\section{A} E \appendix\section{B} E", "1 A1"),
    "elsevier": ("elsarticle", "", r"\section{A} E \appendix\section{B} E", "1 A.1"),
    "ieee": ("IEEEtran", "", r"\section{A} E \appendices\section{B} E", "1 2"),
}


def labelled(kind, preamble, body):
    """`E` is an equation with a label, and `L` a label."""
    body = re.sub(r"\bE\b", r"\\begin{equation}x L\\end{equation}", body)
    numbers = iter(range(100))
    return paper(re.sub(r"\bL\b", lambda _: f"\\label{{e{next(numbers)}}}", body), preamble, kind)


@pytest.mark.parametrize("name", CASES)
def test_equations_get_the_numbers_that_latex_prints(name, tmp_path):
    *document, expected = CASES[name]
    assert " ".join(read(labelled(*document)).labels.values()) == expected

    needs = [f"{document[0]}.cls", "appendix.sty", "cases.sty"]
    if shutil.which("pdflatex") and not subprocess.run(["kpsewhich", *needs], capture_output=True).returncode:
        (tmp_path / "main.tex").write_text(labelled(*document))
        command = ["pdflatex", "-draftmode", "-no-shell-escape", "-interaction=batchmode", "main.tex"]
        subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60)
        printed = re.findall(
            r"newlabel\{e\d+\}\{\{+(?:\\M@\w+ *\{+)?([^{}]*)", (tmp_path / "main.aux").read_text()
        )
        assert " ".join(printed) == expected


@pytest.mark.parametrize(
    ("kind", "preamble", "body", "expected"),
    [
        ("journal", "", "E", ""),
        ("journal", r"\numberwithin{equation}{chapter}", r"\chapter{A} E", "1.1"),
        ("article", "", r"E \input{lost} E \setcounter{equation}{6} E", "1 7"),
        ("book", "", r"\chapter{A} E \include{lost}\chapter{C} E \appendix\chapter{D} E", "1.1 A.1"),
        ("article", "", r"\begin{figure}\input{lost}\end{figure} E", "1"),
        ("article", r"\input{lost}", "E", ""),
        ("article", "", r"E \ifanswers E \fi E", "1"),
        ("article", r"\usepackage{mathtools}\mathtoolsset{showonlyrefs}", "E", ""),
        ("article", r"\somehook{\numberwithin{equation}{section}}", "E", ""),
        ("article", r"\crefname{equation}{eq.}{eqs.}\titleformat{\section}{\appendix}", "E", "1"),
    ],
)
def test_a_number_that_is_not_certain_is_left_out(kind, preamble, body, expected):
    source = read(labelled(kind, preamble, body))
    assert re.findall(r"\\tag\{(.*?)\}", source.text) == expected.split()


@pytest.mark.parametrize(
    ("options", "number"), [("", "1"), ("draft, within = true", "0.1"), ("within", "0.1")]
)
def test_a_style_numbers_by_its_options(options, number):
    style = (
        r"\RequirePackage{kvoptions}\SetupKeyvalOptions{family=my, prefix=my@}\DeclareBoolOption{within}"
        r"\ProcessKeyvalOptions*\ifmy@within\numberwithin{equation}{section}\fi"
    )
    main = labelled("article", rf"\PassOptionsToPackage{{{options}}}{{my}}\usepackage{{my}}", "E")
    assert read(main, my_sty=style).labels == {"e0": number}


def test_references_read_as_they_are_printed():
    body = r"\eqref{e0}, \ref{e1}, \cref{e0,e2}, \ref{fig}: E \begin{equation}a\tag{\ref{e0}'}L\end{equation}"
    text = read(labelled("article", "", body + "\\input{lost}\nE")).text
    assert "(1), 1', (1), (main.tex, line 3), \\ref{fig}:" in text
