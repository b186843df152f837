from pathlib import Path

import pytest

from alethic_helpers.compare_math.compare import Lost, Origin, compare_math

TABLE = Path(__file__).with_name("comparisons.txt").read_text(encoding="utf-8").splitlines()


def as_document(text):
    is_document = any(mark in text for mark in ("$", "CONCLUSION", "结论"))
    return text.replace("¶", "\n\n") if is_document else f"$${text}$$"


@pytest.mark.parametrize("row", [row for row in TABLE if row and not row.startswith("#")])
def test_table(row):
    verdict, texts = row.split(maxsplit=1)
    original, formatted = map(as_document, texts.split(" ~> "))
    assert compare_math(original, formatted).ok == {"same": True, "changed": False}[verdict]
    assert compare_math(original, original).ok
    assert compare_math(formatted, formatted).ok


@pytest.mark.parametrize(
    ("original", "formatted"),
    [
        (r"$$E=\frac12mv^2 \tag{1}$$", r"\[ E = \dfrac{1}{2}\, m v^{2} . \tag{4.2} \]"),
        (r"$$a=(b+c)^2$$", r"$$\boxed{a = \left( b + c \right)^2}$$"),
        (r"$$a=2(b+c)$$", r"$$a = 2\big[b + c\big]$$"),
        (r"$$a \leq b$$", r"$$a \le b$$"),
        (r"$$I=\int_0^1 x dx$$", r"$$I = \int\limits_{0}^{1} x \,\mathrm{d}x$$"),
        (r"$$v=3\,\text{m/s}^2$$", r"$$v = 3\ \mathrm{m/s^2}$$"),
        (r"$$a=b$$ and $$c=d$$", r"$$\begin{aligned} a &= b, \\ c &= d \end{aligned}$$"),
        (r"$$a=b=c$$", r"\begin{align} a &= b \\ &= c \end{align}"),
        (r"$$a=b+x=c$$", r"$$a=b+x$$ so $$a=c$$"),
        (r"$$a=b+x$$ so $$a=c$$", r"$$a=b+x=c$$"),
        (r"$$a=b+x \approx 3$$", r"$$a=b+x$$ so $$a \approx 3$$"),
        (r"$$a=b+c+d$$", r"$$\begin{split} a = b &+ c \\ &+ d \end{split}$$"),
        (r"With $k = 2\pi/L$ we go on.", r"With $$k = 2\pi/L \tag{1}$$ we go on."),
        (r"Let $x$ be the place and $t_0$ the time. $$x = t_0$$", r"The place is given by $$x = t_0$$"),
        (r"$$a=b$$ Hence $$a=b$$", r"$$a=b$$"),
        (r"$$a=b \quad (x>0)$$", r"$$a=b$$ for $x > 0$."),
        (r"$$a=b \quad \text{(by Newton)}$$", r"By Newton, $$a=b$$"),
        (r"It costs $5 and $6.", "It is cheap."),
    ],
)
def test_typesetting_changes_nothing(original, formatted):
    assert compare_math(original, formatted).lost == ()


@pytest.mark.parametrize(
    ("original", "formatted"),
    [
        (r"$$a=b-c$$", r"$$a=b+c$$"),
        (r"$$a=b^{23}$$", r"$$a=b^23$$"),
        (r"$$a=\frac{b}{c d}$$", r"$$a=\frac{b}{c} d$$"),
        (r"$$a=(b+c)d$$", r"$$a=b+cd$$"),
        (r"$$a<b$$", r"$$a \le b$$"),
        (r"$$a<b$$", r"$$b<a$$"),
        (r"$$a \approx b$$", r"$$a=b$$"),
        (r"$$a=M$$", r"$$a=m$$"),
        (r"$$\vec a=\vec b$$", r"$$a=b$$"),
        (r"$$a=[A,B]$$", r"$$a=(A,B)$$"),
        (r"$$a=3\,\mathrm{mm}$$", r"$$a=3\,\mathrm{m}$$"),
        (r"$$a=b$$ $$c=d$$", r"$$a=b$$"),
        (r"$$a=b=c$$", r"$$a=c$$"),
        (r"$$a=b \quad (x>0)$$", r"$$a=b \quad (x<0)$$"),
        (r"$$a \propto b^2$$", r"$$a \propto b^3$$"),
        (r"$$\int_0^1 f\,dx$$", r"$$\int_0^2 f\,dx$$"),
        (r"So $v = -gt$.", r"So $v = gt$."),
        (r"The energy is $mv^2/2$.", r"The energy is $mv^2/4$."),
        (r"$$a=b-c$$ Result: $$a=b-c$$", r"$$a=b-c$$ Result: $$a=b+c$$"),
        (r"$$a=b-c$$", "```\n$$a=b-c$$\n```"),
        (r"$$Z \approx 47.5$$ So $Z \approx 47.5$.", r"$$Z \approx 71.2$$ So $Z \approx 47.5$."),
        (r"$$Z \approx 47.5$$ So $Z = x \approx 47.5$.", r"$$Z \approx 71.2$$ So $Z = x \approx 47.5$."),
        (r"$$a=b-c$$", "<!-- $$a=b-c$$ -->"),
    ],
)
def test_a_changed_meaning_is_found(original, formatted):
    assert not compare_math(original, formatted).ok


def test_what_is_lost_is_named_with_its_line():
    assert compare_math("Text\n\n$$a=b$$\n\n$$c=d-1$$", "$$a=b$$ $$c=d+1$$").lost == (Lost(5, "c = d-1"),)


ORIGINAL = "$$a = 2b \\tag{1}$$\n\n$$a + a = 4b \\tag{2}$$\n\nAlso $b > 0$."
FORMATTED = "$$z = 1$$\n\n$$\\begin{aligned} a + a &= 4b \\\\ a &= 2b \\\\ y &= 2 \\end{aligned} \\tag{7}$$\n\n$$b > 0$$"


def test_each_display_is_mapped_to_its_origins():
    assert compare_math(ORIGINAL, FORMATTED).displays == (
        None,
        (Origin(3, 2, 1), Origin(1, 1, 1), None),
        (Origin(5),),
    )


def test_a_plain_formula_is_named_with_its_line():
    lost = compare_math("Text\n\nCONCLUSION: so T = sqrt(L/g).", r"CONCLUSION: $T=\sqrt{g/L}$").lost
    assert lost == (Lost(3, "T = sqrt(L/g)"),)
