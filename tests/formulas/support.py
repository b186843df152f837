from alethic_helpers.checker.document import check_document
from alethic_helpers.checker.report import CheckReport
from alethic_helpers.formulas import functions
from alethic_helpers.formulas.sheet import Sheet
from alethic_helpers.reports.export.page import Page, Source

FALL = r"""# A fall

$$ m\dot v = mg - bv \tag{1} $$
$$ v(0) = 0 \tag{2} $$

The solution is

$$ v(t) = \frac{mg}{b}\left(1 - e^{-bt/m}\right) \tag{3} $$

and at first

$$ v \approx gt \tag{4} $$

which is free fall.

Afterwards it levels off.

CONCLUSION: the speed levels off.
"""
FALL_CLAIMS = r"""symbol m : positive [kg]
symbol g : 9.81 [m/s^2]
symbol b : positive [kg/s]
symbol t : real, t \ge 0 [s]
function v(t) : real [m/s]
constant e
1 : given Newton's second law
2 : given released from rest
3 : solves 1, 2
4 : from 3; series t -> 0
conclusion : 3
"""
FALL_PLOT = "plot 3, 4 : t from 0 to 8; m = 2, b = 0.9\n"


def displays(*formulas):
    return "\n\n".join(f"$$ {formula} \\tag{{{tag}}} $$" for tag, formula in enumerate(formulas, 1))


def sheet_of(text, claims, checked=False):
    return Sheet(text, claims, check_document(text, claims) if checked else CheckReport(()))


def page_of(text, claims):
    """With its links listed, but none judged, which takes no worker."""
    return Page(body=text, source=Source(text, claims, check_document(text, None)))


def module_of(formulas):
    names = functions.function_names(formulas, {})
    source = functions.module(
        ["Of a test."],
        [functions.function(name, one, [one.written]) for name, one in zip(names, formulas, strict=True)],
    )
    return source, names


def run(source):
    scope = {}
    exec(source, scope)
    return scope
