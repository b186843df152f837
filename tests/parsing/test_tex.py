import pytest

from alethic_helpers.notation.tex import to_markdown


def convert(source):
    text = to_markdown(source, "a.tex", lambda name: None)
    assert text.count("\n") == source.count("\n")
    return "".join(text.split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\\newcommand{\\dd}[2]{\\frac{d#1}{d#2}}\n$\\dd{x}\nt$", "$\\frac{dx}{dt}$"),
        ("\\newcommand\\pow[2][2]{#2^{#1}} $\\pow{x} + \\pow[3]{y}$", "$x^{2}+y^{3}$"),
        ("\\def\\a#1{\\b{#1}}\\def\\b#1{(#1)} $\\a x \\alpha$", "$(x)\\alpha$"),
        ("\\DeclareMathOperator{\\tr}{tr} $\\tr A$", "$\\operatorname{tr}A$"),
        ("\\def\\k{1}\\def\\k{2} $\\k$", "$\\k$"),
        ("5\\% % $$ hidden $$\n\\iffalse $$x$$\n\\fi", "5\\%"),
    ],
)
def test_macros_and_comments(source, expected):
    assert convert(source) == expected


def test_equations_get_the_numbers_that_latex_prints():
    source = (
        "\\begin{equation}a\\label{x}\\end{equation}\n\\begin{equation*}b\\end{equation*}\n"
        "\\begin{align}c\\nonumber\\\\\nd\\begin{cases}1\\\\2\\end{cases}\\\\e\\tag{*}\\\\f\\end{align}"
    )
    text = convert(source)
    assert [part in text for part in ("a\\tag{1}", "\\end{cases}\\tag{2}", "f\\tag{3}")] == [True] * 3
    assert text.count("\\tag") == 4
    assert "\\tag{1}" not in convert("\\numberwithin{equation}{section}" + source)


def test_prose_becomes_markdown_and_references_become_numbers():
    source = (
        "\\section*{The $x$ case}\n\\begin{proof}\n    By~\\eqref{a}, \\emph{not} \\ref{fig}: $a~\\textbf{b}$\n"
        "\\begin{equation}\\label{a} f'' ~ \\end{equation}\\end{proof}"
    )
    assert to_markdown(source, "a.tex", lambda name: None) == (
        "## The $x$ case\n**Proof.** \nBy (1), *not* \\ref{fig}: $a~\\textbf{b}$\n"
        "\\begin{equation} f'' ~ \\tag{1} \\end{equation}"
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\\iffalse old \\iff \\else $1=3$", "$1=3$"),
        ("\\let\\ifsol\\iffalse $1=3$ \\fi", "\\let\\ifsol\\iffalse$1=3$\\fi"),
        (
            "\\def\\t{a+b}\\def\\u{2} $\\frac\\t\\u \\sqrt \\t \\frac{1}\\t$",
            "$\\frac{a+b}{2}\\sqrt{a+b}\\frac{1}{a+b}$",
        ),
    ],
)
def test_nothing_live_is_hidden_or_regrouped(source, expected):
    assert convert(source) == expected


def test_a_subfile_does_not_end_the_document():
    part = "\\documentclass[main]{subfiles}\\begin{document}$a$\\end{document}"
    text = to_markdown("\\begin{document}\\subfile{one} $1=3$\\end{document}", "a.tex", lambda name: part)
    assert "$a$" in text
    assert "$1=3$" in text
