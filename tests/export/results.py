"""Five results, each from a whole session with scripted roles. The texts are model-written."""

from pathlib import Path

from tests.support.play import Play, review, verdict, with_claims

COLLISION = r"""# Energy lost in a sticking collision

A body of mass $m$ and speed $v$ hits a body of mass $M$ at rest, and they move on together at the speed $u$.
No outside force acts, so momentum is conserved:

$$ m v = (m + M) u \tag{1} $$

$$ u = \frac{m v}{m + M} \tag{2} $$

The kinetic energies before and after are

$$ K = \frac{1}{2} m v^2 \tag{3} $$

$$ L = \frac{1}{2} (m + M) u^2 \tag{4} $$

and with the common speed put in,

$$ K - L = \frac{1}{2} m v^2 - \frac{m^2 v^2}{2 (m + M)}
= \frac{m^2 v^2 + m M v^2 - m^2 v^2}{2 (m + M)} = \frac{m M v^2}{2 (m + M)} \tag{5} $$

$$ \boxed{\frac{K - L}{K} = \frac{M}{m + M}} \tag{6} $$

CONCLUSION: the share of the energy that is lost is $\frac{K - L}{K} = \frac{M}{m + M}$.
"""
CLAIMS = """symbol m, M : positive [kg]
symbol v : positive [m/s]
symbol u : real [m/s]
symbol K, L : real [J]
1 : given conservation of momentum
2 : from 1
3 : define
4 : define
5 : from 2, 3, 4
6 : from 3, 5
conclusion : 6
"""
SLIPPED = COLLISION.replace(r"u = \frac{m v}{m + M}", r"u = \frac{M v}{m + M}")
CHINESE = r"""# 两数的平方和

设实数 $a$、$b$ 的和为 $2$，求证它们的平方和不小于 $2$。由题设，

$$ a + b = 2 \tag{1} $$

配方得

$$ a^2 + b^2 = \frac{(a + b)^2}{2} + \frac{(a - b)^2}{2} = 2 + \frac{(a - b)^2}{2} \tag{2} $$

平方不会是负数，所以

$$ a^2 + b^2 \ge 2 \tag{3} $$

结论：$a^2 + b^2 \ge 2$。
"""
# What a review with --hints must hold back, wherever a role has put it.
ANSWERS = ("ANSWER", "the left side is", "4711", "<!--", "&lt;!")
PROBLEM = '-p quick "What share of the kinetic energy is lost when a moving body sticks to one at rest?"'


def derived(text, claims):
    draft = with_claims(text, claims)
    return Play(PROBLEM, generator=draft, reviser=draft, beautifier=text, verifier=verdict(confidence=0.99))


def hinted():
    Path("homework.png").write_bytes(PICTURE)
    transcript = "<!-- line 1 -->\n<!-- Page 1, top -->\n" + SLIPPED.replace(
        "$$ u =", "<!-- line 12 -->\n$$ u ="
    )
    claims = CLAIMS.replace("momentum", "ANSWER").replace("[kg]", ", m < 4711 [kg]")
    claims = claims.replace("6 : from 3, 5", "let R : K = 4711 m v^2 / 9422\n6 : from R, 5")
    more = "FIRST ERROR: equation (2)\nQUOTE: <!-- line 12 --> u = Mv/(m+M)\nEXPLANATION: ANSWER\n"
    more += "NUDGE: Let the second body be very heavy.\nREADINGS:\n- 1: confirmed"
    return Play(
        "homework.png --hints",
        "alethic-check",
        annotator={".claims": claims, "transcript.md": transcript},
        verifier=verdict("major_flaw", issue="ANSWER", more=more),
    )


PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(64)
RESULTS = {
    "proved": lambda: derived(COLLISION, CLAIMS),
    "broken": lambda: derived(COLLISION, CLAIMS.replace("2 : from 1", "2 : skip solved by hand ; from 1")),
    "refuted": lambda: derived(SLIPPED, CLAIMS),
    "chinese": lambda: Play(
        "--yes 设实数 $a + b = 2$，求证 $a^2 + b^2 \\ge 2$。",
        "math-proof",
        prover=with_claims(
            CHINESE, "symbol a, b : real\n1 : given 题设\n2 : from 1\n3 : from 2\nconclusion : 3\n"
        ),
        reviewer=review().replace("The long findings.", "各步均成立。"),
    ),
    "hints": hinted,
}
