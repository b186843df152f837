from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alethic_helpers.errors import AlethicError
from alethic_helpers.notation.links import read_displays
from alethic_helpers.notation.markdown import find_formulas
from alethic_helpers.notation.tokens import tokenize
from tests.sources.support import paper, places, read

PHYSICS, UNITS, TOOLS = (rf"\usepackage{{{name}}}" for name in ("physics", "siunitx", "mathtools"))
EXPLOSION = "".join("\\def\\" + b + "{" + ("\\" + a) * 9 + "}" for a, b in pairwise("abcdefghi"))


def formulas(source):
    return [
        [token for token in tokenize(formula.latex) if not token.startswith("\\tag")]
        for formula in find_formulas(source.text)
    ]


@pytest.mark.parametrize(
    ("preamble", "written", "meant"),
    [
        (r"\newcommand{\dd}[2]{\frac{d#1}{d#2}}", "\\dd{x}\nt", r"\frac{dx}{dt}"),
        (r"\newcommand\pow[2][2]{#2^{#1}}", r"\pow{x} + \pow[3]{y}", "x^2 + y^3"),
        (r"\def\a#1{\b{#1}}\def\b#1{(#1)}", r"\a x \alpha", r"(x)\alpha"),
        (r"\def\at#1/#2;{#2(#1)}", r"\at x+1/f;", "f(x+1)"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr} A"),
        (r"\def\k{1}\let\j\k\renewcommand\k{2}\providecommand\k{3}", r"\j + \k", "1 + 2"),
        (r"\let\old\phi \let\phi\varphi \let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
        (r"\def\k{1}", r"{\def\k{2}\k} + \k + {\gdef\k{3}}\k", "2 + 1 + 3"),
        (r"\def\k{1}\edef\j{\k\noexpand\k}\def\k{2}", r"\j", "12"),
        (r"\def\t{a+b}\def\u{2}", r"\frac\t\u \sqrt\t", r"\frac{a+b}{2}\sqrt{a+b}"),
        (r"\makeatletter\def\n{\@ifstar\n@a\n@b}\def\n@a{a}\def\n@b{b}\makeatother", r"\n* + \n", "a + b"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT#1-\IfValueT{#2}{#2}#3}", r"\f*[2]x + \f y", "-2x + y"),
        (r"\newcommand\g[1][]{\ifthenelse{\equal{#1}{}}{g}{g_{#1}}}", r"\g + \g[0]", "g + g_0"),
        (r"\newif\ifsi\sitrue\ifsi\def\c{c}\else\def\c{1}\fi", r"\c", "c"),
        (r"\def\make#1{\expandafter\def\csname b#1\endcsname{\mathbf{#1}}}\make x", r"\bx", r"\mathbf x"),
        (r"\AtBeginDocument{\def\k{2}}\def\k{1}", r"\k", "2"),
        (r"\newcommand\R{\ensuremath{R}\xspace}", r"\R^2", "R^2"),
        # What cannot be decided, or is written in expl3, is left as it is.
        (r"\ifdim\textwidth>1pt \def\k{1}\else\def\k{2}\fi", r"\k", r"\k"),
        (r"\ExplSyntaxOn\NewDocumentCommand\k{}{\int_eval:n{1}}\ExplSyntaxOff", r"\k", r"\k"),
        # Fonts.
        (r"\renewcommand\vec[1]{\mathbf{#1}}", r"\vec a", r"\vec a"),
        (r"\let\vec\boldsymbol", r"\vec a", r"\vec a"),
        (r"\def\v#1{\mbox{\boldmath$#1$}}", r"\v a", r"\mathbf a"),
        (r"\let\old\hat\renewcommand\hat[1]{\old{\mathbf{#1}}}", r"\hat a", r"\hat{\mathbf a}"),
        ("", r"{\bf a\cdot b_i} + {\cal L}", r"\mathbf a\cdot\mathbf b_{\mathbf i} + \mathcal L"),
        (r"\let\l\left\renewcommand\left{\mathopen{}\mathclose\bgroup\l}", r"\left(x\right)", "(x)"),
        (
            PHYSICS,
            r"\dv[2]{f}{x} + \pdv{f}{x}{y}",
            r"\frac{d^2f}{dx^2} + \frac{\partial^2f}{\partial x\partial y}",
        ),
        (PHYSICS, r"\qty[(a)] \qty{b} \qty\big(c(d)) \norm*{v}", r"[(a)] \{b\} (c(d)) \|v\|"),
        (PHYSICS, r"\sin[2](x) + \sin x + \exp{a+b}", r"\sin^2(x) + \sin x + \exp(a+b)"),
        (PHYSICS, r"\eval{x^2}_0^1 + \dd[3]{r}", r"\left.x^2\right|_0^1 + d^3r"),
        (PHYSICS, r"\div\vb{E} + \curl\va B", r"\nabla\cdot\mathbf E + \nabla\times\vec B"),
        (PHYSICS, r"\bra{a}\ket{b} \ev{H}{n}", r"\langle a|b\rangle \langle n|H|n\rangle"),
        (PHYSICS, r"\mqty(a & b) \comm{A}{B}", r"\begin{pmatrix}a & b\end{pmatrix} [A,B]"),
        (PHYSICS + r"\renewcommand\abs[1]{A(#1)}", r"\abs x", "A(x)"),
        ("", r"6 \div 2", r"6 \div 2"),
        (r"\usepackage{braket}", r"\braket{a|b}{c} \ket{0}", r"\langle a|b\rangle c |0\rangle"),
        (UNITS, r"\SI[mode=text]{1,5e-3}{\micro\metre\squared}", r"1.5\times10^{-3}\,\mathrm{\mu m^{2}}"),
        (UNITS, r"\si{\joule\per\mole\kelvin}", r"\mathrm{J\,mol^{-1}\,K}"),
        (UNITS, r"\unit{kg.m^2/s^2} \si{\per\cubic\cm}", r"\mathrm{kg\,m^{2}/s^{2}} \mathrm{cm^{-3}}"),
        (UNITS, r"1/\num{2e3} + \num{e4} + \ang{30}", r"1/(2\times10^3) + 10^4 + 30^\circ"),
        (UNITS, r"\ang{1;2;3} \si\day", r"1^\circ 2'3'' \mathrm{day}"),
        (UNITS, r"2\SI{3}{m}", r"2(3\,\mathrm{m})"),
        (UNITS, r"\num{1.25(3)}", r"(1.25 \pm 0.03)"),
        (UNITS + r"\DeclareSIUnit\parsec{pc}", r"\qty{2}{\per\mega\parsec}", r"2\,\mathrm{Mpc^{-1}}"),
        (TOOLS + r"\DeclarePairedDelimiter\abs\lvert\rvert", r"\abs*{x} \abs[\big]{y}", "|x| |y|"),
        (TOOLS + r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2}", r"\ip{a}{b}", r"\langle a,b\rangle"),
        (
            TOOLS,
            r"\sum_{\mathclap{i}} \begin{pmatrix*}[r]1\end{pmatrix*}",
            r"\sum_i \begin{pmatrix}1\end{pmatrix}",
        ),
    ],
)
def test_a_formula_is_read_as_tex_reads_it(preamble, written, meant):
    assert formulas(read(paper(f"\\[{written}\\]", preamble))) == [tokenize(meant)]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a=b \ee"),
        (r"\newcommand\eq[1]{\begin{align}#1\end{align}}", r"\eq{a=b}"),
        (r"\newenvironment{eq}[1][a]{\equation#1}{\endequation}", r"\begin{eq}=b\end{eq}"),
        (
            r"\NewEnviron{eq}{\begin{equation}\begin{split}\BODY\end{split}\end{equation}}",
            r"\begin{eq}a=b\end{eq}",
        ),
        (r"\renewcommand\[{\begin{equation}}\renewcommand\]{\end{equation}}", r"\[a=b\]"),
        (r"\makeatletter\def\equation{$$\@inner}\makeatother", r"\begin{equation}a=b\end{equation}"),
        (TOOLS, r"\begin{empheq}[box=\fbox]{align}a=b\end{empheq}"),
        ("", r"\begin{tikzpicture}\node{\parbox{1cm}{\begin{equation}a=b\end{equation}}};\end{tikzpicture}"),
    ],
)
def test_the_authors_own_displays(preamble, body):
    [display] = read_displays(read(paper(body, preamble)).text)
    assert [(link.formula, link.tag) for link in display.links] == [("a = b", "1")]


def test_a_package_and_a_class_beside_the_file():
    source = read(
        paper(r"\section{A}\begin{equation}\half\sum\unit\end{equation}", r"\usepackage[si]{units}", "own"),
        own_cls=r"\LoadClass{article}\def\half{\my@half}\def\my@half{0.5}\def\sum{\@inner}"
        r"\def\section{\@startsection{section}}\numberwithin{equation}{section}",
        units_sty=r"\def\unit{1}\DeclareOption{si}{\def\unit{c}}\ProcessOptions\relax\endinput\def\unit{2}",
    )
    assert r"0.5\sum c\tag{1.1}" in source.text


@pytest.mark.parametrize(
    ("body", "live"),
    [
        ("5\\% $a$ % $b$\n\\iffalse $c$ \\ifx ab \\fi $d$ \\iff \\else $e$ \\fi", "ae"),
        (r"\let\ifsol\iffalse $a$", "a"),
        (r"\iffalse $a$", "a"),
        (r"\ifanswers $a$ \else $b$ \fi", "ab"),
        (r"\url{x.org/a%20$b$} $a$ \footnote{\href{x.org/%7E}{$b$}} $c$", "abc"),
        (r"\verb|% $x$ {| $a$ \lstinline[a]{$y$} $b$", "ab"),
        ("\\begin{verbatim}\n% ``` $x$ \\end{document}\n\\end{verbatim} $a$", "a"),
        ("\\begin{comment}\n$x$ {\n\\end{comment} $a$", "a"),
        ("``$a$'' <!-- $b$ --> ~~~ `\n\n    $c$ ` $d$$e$", "abcde"),
        (r"$a$ \end{document} $b$", "a"),
        (r"\part[5] $a$", "a"),
    ],
)
def test_only_what_tex_would_not_print_is_hidden(body, live):
    assert formulas(read(paper(body))) == [[letter] for letter in live]


@pytest.mark.parametrize(
    ("display", "links"),
    [
        (r"\begin{cases} a=b \\ c=d \end{cases} \Rightarrow e=f", 3),
        (r"\left\{\begin{array}{r@{\,}c@{\,}l} a&=&b \\ c&=&d \end{array}\right.,", 2),
        (r"\begin{cases} a=b \\ c=d \end{cases} \label{x}", 2),
        (r"\resizebox{1cm}{!}{\begin{minipage}{2cm}\begin{align*}a&=b\\&=c\end{align*}\end{minipage}}", 2),
        (r"f = \begin{cases} 1 & x=0 \\ 2 & x=1 \end{cases}", 1),
        (r"\begin{cases} 1 & x=0 \\ 2 & x=1 \end{cases}", 0),
    ],
)
def test_a_brace_holds_statements_or_a_value(display, links):
    assert len(read_displays(read(paper(f"\\[{display}\\]")).text)[0].links) == links


def test_prose_becomes_markdown():
    body = "\\section{The $x$ case}\n\\begin{proof}\n  By~\\cite{a}, \\emph{not} {\\small so}:"
    body += "\\footnote{Yet.}\n\\item b\\end{proof}"
    assert read(paper(body)).text.split("\n")[1:] == [
        "## 1 The $x$ case",
        "**Proof.**",
        "By \\cite{a}, *not* so: (Note: Yet.)",
        "- b",
        "",
    ]


def test_words_between_rows_are_kept_out_of_the_formula():
    source = read(paper(r"\begin{align}a&=2 \intertext{so, for $c>0$,} &=c\end{align}"))
    assert [link.formula for link in read_displays(source.text)[0].links] == ["a = 2", "2 = c"]
    assert "(Before row 2: so, for $c>0$,)" in source.text


def test_each_display_keeps_its_file_and_line():
    main = paper(
        "\\section{A}\\[a\\] \\input{part}\\[d\\]\n% c\n\\two{\\[f\\]}\n{\n\\[e\\]}", r"\def\two#1#2{#2#1}"
    )
    source = read(main, part_tex="\n\\[b%\n\\]\n\\[c\\]")
    lines = [("main", 2), ("part", 2), ("part", 4), ("main", 2), ("main", 6), ("main", 4)]
    assert places(source) == [f"{name}.tex, line {line}" for name, line in lines]


@pytest.mark.parametrize("definition", [r"\def\bad{\bad}", r"\def\bad{x\bad\bad}", r"\def\bad{\text{\bad}}"])
def test_a_macro_that_calls_itself_costs_only_its_own_formulas(definition):
    source = read(paper("\\[a=\\bad\\]\n\\[b=c\\]", definition))
    assert formulas(source) == [["a", "=", "\\bad"], ["b", "=", "c"]]
    assert source.unread[0].startswith(
        "\\bad (defined at main.tex, line 1) expands without end at main.tex, line 2"
    )


def test_a_formula_that_is_never_closed_does_not_cost_the_next():
    source = read(paper("$a\n\n\\[b\n\\begin{equation}c\\end{equation}"))
    assert formulas(source) == [["a"], ["b"], ["c"]]
    assert ["main.tex, line 2" in source.unread[0], "main.tex, line 4" in source.unread[1]] == [True, True]


@pytest.mark.parametrize(
    ("main", "words"),
    [
        (paper("\n\\input{part}"), "part.tex, line 2 inputs part.tex"),
        (paper("\n$\\frac{a$"), "main.tex, line 3 is never closed"),
        (paper("\n$\\bad$", r"\def\bad{\bad}"), "without end at main.tex, line 3"),
        ("\\documentclass{article} $a$", "no \\begin{document}"),
        (paper("$\\i$", r"\def\a{xx}" + EXPLOSION), "main.tex, line 2"),
    ],
    ids=["cycle", "brace", "endless", "no body", "explosion"],
)
def test_a_refusal_names_a_place_that_exists(main, words):
    with pytest.raises(AlethicError) as refusal:
        read(main, part_tex="\n\\input{part}")
    assert words in refusal.value.message


PIECES = r"""{ } [ ] $ $$ & # ## #1 \\ % a 1 = ` * \( \) \[ \] \def\a \a \let\a \edef\a \newcommand \expandafter \csname
\endcsname \ifx \ifnum \ifcase \or \else \fi \unless \the \tag \label \ref \text \section \item \verb \input \begin \end
{align} {cases} {array} {document} {verbatim} {tikzpicture} {equation} \left\{ \right. \intertext \SI \per \dv \qty \bf
\NewDocumentCommand \newenvironment \setcounter \ifthenelse \catcode \futurelet \kern \eqno \@for \usepackage \string"""


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split(), "\n", "\n\n", "\\"]), max_size=25))
def test_any_source_is_read_or_refused_with_a_message(pieces):
    try:
        assert "\0" not in read(paper(" ".join(pieces), PHYSICS + UNITS)).text
    except AlethicError as error:
        assert "main.tex" in error.message
