import pytest

from alethic_helpers.errors import AlethicError
from alethic_helpers.reports.export import pandoc
from alethic_helpers.reports.export.page import Page
from alethic_helpers.reports.export.spellings import for_pandoc
from tests.export.support import ENDINGS, exported, main_element, squeezed, text_of

VARIETY = r"""
$\hat a^\dagger \vec v \dot x \bar z \overline{AB} \underline{c} \widehat{ABC} f''(x) g_1' \|v\| \sqrt[3]{x} {}^{14}C$
$\ket{a} \bra{b} \braket{a}{b} \abs{x} \dv{f}{x} \pdv[2]{f}{x} {\rm d}x {a \over b} a \not\mid b \R 5% 1{,}000$
$$\boxed{\Bigl(\frac12\Bigr)} \left.\frac{df}{dx}\right|_0 \left\langle a \middle| b \right\rangle \tag{$*$}$$
$$\begin{cases} 1 & \text{if } x, \\ 2; \end{cases} \begin{pmatrix} a & \\ c & d \end{pmatrix} \binom nk$$
$$\underbrace{a}_n \overbrace{b}^m \xrightarrow{n} \stackrel{?}{=} \sum_{\substack{a \\ b}} \cancel{x} \phantom{y}$$
$$a = b \\ [c, d] = e$$
\begin{eqnarray*} a &=& b % a comment
\\ &=& c \end{eqnarray*}
"""


def shown(body, folder):
    return text_of(exported(Page(body=body), folder, ".html")[0])


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_latex_that_people_write_is_typeset(tmp_path, ending):
    assert exported(Page(body=VARIETY), tmp_path, ending)[1] == []


@pytest.mark.parametrize(
    ("latex", "respelled"),
    [
        (r"{\rm d}x", r"{\mathrm{d}}x"),
        (r"c + {a+1 \over b}", r"c + {\frac{a+1}{b}}"),
        (r"\abs{\abs{x}-1}", r"\left|{\left|{x}\right|-1}\right|"),
        (r"a \\R \Re \ddot x \overline x", r"a \\R \Re \ddot x \overline x"),
    ],
)
def test_respelling_keeps_the_meaning(latex, respelled):
    assert squeezed(for_pandoc(latex)) == squeezed(respelled)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\begin{align} a &= b \tag{1} \\ &= c \tag{2a} \end{align}", "a=b(1)=c(2a)"),
        (r"$$\begin{aligned} a &= b \tag{1} \\ &= c \tag{2} \end{aligned}$$", "a=b(1)=c(2)"),
        (r"$$a \tag*{[A]}$$", "a[A]"),
        (r"\begin{equation} a \label{x} \end{equation} By \eqref{x}", "a(1)By(1)"),
        (r"\begin{align} a \nonumber \\ b \end{align} \begin{equation*} c \end{equation*}", "ab(1)c"),
        (r"\begin{equation} a \end{equation} $$b \tag{1}$$", "ab(1)"),
        (r"$5% + x$", "5%+x"),
        (r"$\mathbf v \boldsymbol v$", "𝐯𝒗"),
    ],
)
def test_numbers_and_signs_are_the_authors(tmp_path, body, expected):
    assert shown(body, tmp_path) == expected


def test_a_minus_sign_is_spaced_by_what_it_does(tmp_path):
    page = main_element(exported(Page(body="$a = -|b| - c$"), tmp_path, ".html")[0])
    assert [sign.get("lspace") != "0" for sign in page.iter("mo") if sign.text == "−"] == [False, True]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_bad_formula_is_shown_and_named(tmp_path, ending):
    path, warnings = exported(Page(body="Good $x$.\n\nBad $\\nosuch y$, $$\\frac 1$$ End."), tmp_path, ending)
    assert len(warnings) == 2
    assert "line 3" in warnings[0] and r"$\nosuch y$" in warnings[0]
    text = text_of(path).replace("\\ ", "").replace("\\", "")
    assert "$nosuchy$" in text and "$$frac1$$" in text and "End." in text


@pytest.mark.parametrize(
    "latex", ["{" * 50 + "x" + "}" * 50, "x+" * 11_000, r"\newcommand{\a}{\a\a}\a"], ids=len
)
def test_a_formula_that_could_stall_pandoc_is_not_given_to_it(tmp_path, latex):
    path, warnings = exported(Page(body=f"${latex}$"), tmp_path, ".html")
    assert len(warnings) == 1 and latex in text_of(path)


def test_one_formula_that_stalls_pandoc_does_not_stop_the_rest(tmp_path, monkeypatch):
    run = pandoc.run

    def stalling(text, *options, **limits):
        if "--mathml" in options and "q^2" in text:
            raise AlethicError("pandoc_failed", "out of time")
        return run(text, *options, **limits)

    monkeypatch.setattr(pandoc, "run", stalling)
    assert shown("$a$ $q^2$ $b$", tmp_path) == "a$q^2$b"


def test_a_formula_that_markdown_would_drop_is_kept(tmp_path):
    path, warnings = exported(Page(body="|a|\n|-|\n|b|$z$|"), tmp_path, ".html")
    assert text_of(path) == "abz" and "put at the end" in warnings[0]
