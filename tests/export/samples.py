"""Pages of each kind. The texts, and the marks and reviews given to them here, are model-written."""

from dataclasses import replace
from pathlib import Path

from alethic_helpers.reports.export.page import Candidate, Draft, Iteration, Mark, Page, Review

CORPUS = {
    path.parent.name: path
    for kind in ("generated", "manuscripts", "plain-text")
    for path in Path(__file__).parents[1].glob(f"checks/corpus/{kind}/*/solution.md")
}
PROVED, TESTED, DEFINED = Mark("proved"), Mark("tested"), Mark("assumed", "a definition")


def corpus(name):
    return CORPUS[name].read_text(encoding="utf-8")


DERIVATION = Page(
    status="solved",
    confidence=0.96,
    problem="A body of mass $m$ falls from rest against a drag force $cv^2$. Find $v(t)$ and its limits.",
    body=corpus("quadratic_drag"),
    evidence={
        1: [Mark("assumed", "Newton's second law with quadratic drag")],
        2: [Mark("assumed", "released from rest")],
        3: [DEFINED],
        5: [DEFINED, PROVED],
        **{number: [PROVED] for number in (4, 6, 7, 8, 12, 14)},
        9: [TESTED],
        10: [TESTED, PROVED],
        **{number: [PROVED, PROVED] for number in (11, 13, 15)},
    },
    notes=["The conclusion rests on (1) and (2)."],
    reviews=[
        Review("Verifier", "correct", 0.96, "Substituting (10) into (1) leaves no remainder, and $v(0)=0$."),
        Review("Second review", "correct", 0.93, "## Limits\nBoth limits hold.\nThe units agree."),
    ],
    run=[
        Iteration([Candidate([Draft("major_flaw", 0.9)]), Candidate([Draft()])]),
        Iteration(
            [
                Candidate([Draft("minor_issues", 0.8), Draft("correct", 0.96, delivered=True)]),
                Candidate([Draft("refuted")]),
            ]
        ),
    ],
)

UNSOLVED = replace(
    DERIVATION,
    status="unsolved",
    confidence=0.9,
    body=DERIVATION.body.replace(r"\frac{1}{1+u} + \frac", r"\frac{1}{1+u} - \frac"),
    evidence={
        **DERIVATION.evidence,
        7: [Mark("refuted", "at $u = 0.5$: the left side is 1.3333, the right side is -0.66667")],
        9: [Mark("unchecked", "out of time")],
    },
    notes=[],
    issues=["The partial fractions in (7) have a wrong sign.", "Why does $v<v_T$ hold for *all* $t$?"],
    reviews=[Review("Verifier", "major_flaw", 0.9, "Equation (7) fails at $u=0$.")],
    run=[Iteration([Candidate([Draft("refuted"), Draft("major_flaw", 0.9, delivered=True)])])],
)

CHINESE = Page(
    language="zh",
    status="solved",
    confidence=0.95,
    problem=r"证明：对一切正整数 $n$，有 $\sum_{k=1}^{n} k\cdot 2^k=(n-1)2^{n+1}+2$。",
    body=corpus("zh_arith_geom_sum"),
    evidence={
        1: [Mark("assumed", "定义")],
        9: [Mark("assumed", "归纳假设")],
        **{number: [PROVED] for number in (3, 7, 10, 12)},
        **{number: [PROVED, PROVED] for number in (2, 4, 5, 6, 8)},
        11: [PROVED, TESTED, PROVED],
    },
    reviews=[Review("审查者", "accepted", 0.95, "两种证法都完整，归纳的起点已验证。")],
    run=[
        Iteration([Candidate([Draft("revise", 0.85)])]),
        Iteration([Candidate([Draft("accepted", 0.95, delivered=True)])]),
    ],
)

TEXTBOOK = Page(
    status="solved",
    confidence=0.97,
    problem="Find the period of small swings of a pendulum.",
    body=r"""# The simple pendulum

## 1. The equation of motion

**Setup.** A bob of mass $m$ hangs on a light rod of length $\ell$, at an angle $\theta$ to the vertical.

**Assumption.** The pivot has no friction, so the torque of gravity is the only one:

$$ m\ell^2\ddot\theta = -mg\ell\sin\theta \tag{1} $$

where a dot is a derivative in time.

**Approximation.** For $|\theta| \ll 1$,

$$ \sin\theta \approx \theta . \tag{2} $$

---

## 2. The period

**Derivation.** Put (2) into (1), and try a cosine:

\begin{align}
\ddot\theta &= -\frac{g}{\ell}\,\theta , \tag{3} \\
\theta(t) &= \theta_0 \cos\left(\sqrt{g/\ell}\; t\right) . \tag{4}
\end{align}

**Result.** The motion repeats after

$$ \boxed{T = 2\pi\sqrt{\frac{\ell}{g}}} \tag{5} $$

**Physical Interpretation.** Neither the mass nor the amplitude enters.

| $\ell$ (m) | $T$ (s) |
|---|---|
| 0.25 | 1.00 |
| 1.00 | 2.01 |

**Limiting Case.** As $g \to 0$ the period grows without bound.

**Remark.** Two things spoil the result:

- a wide swing, which takes longer;
- the air, which damps it.
""",
    evidence={
        1: [Mark("assumed", "the law of torques")],
        2: [PROVED],
        3: [TESTED, PROVED],
        4: [
            Mark(
                "unchecked", "the period is read off the cosine in words, and no line of the claims covers it"
            )
        ],
    },
)
