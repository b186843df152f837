"""Faults of logic and of sampling that a review found, each beside a true step that must still pass.

A row is `expectation | declarations | steps`, with `;;` between lines. The last step is judged.
"""

import re

import pytest

from tests.checks.support import last
from tests.checks.test_steps import ALLOWED

KINDS = {"R": "real", "P": "positive", "Z": "integer", "N": "positive integer", "C": "complex"}

TABLE = r"""
# Limits
unproved | N n | \lim_{n\to\infty}(-1)^n = 1
unproved | N n | \lim_{n\to\infty}\frac{1+(-1)^n}{2} = 1
unproved | R x | \lim_{x\to0}\cos\frac{2\pi}{x} = 1
unproved | P x | \lim_{x\to\infty}(x-\lfloor x\rfloor) = 0
true | N n | \lim_{n\to\infty}\frac{n+(-1)^n}{n} = 1
true | R x | \lim_{x\to0}x\sin\frac1x = 0
unproved | N n | \frac{(-1)^n n}{n+1} \to 1 :: limit n -> \infty
unproved | R x | \cos(2\pi x) \to 1 :: limit x -> \infty
true | N n | \frac{1+(-1)^n}{n} \to 0 :: limit n -> \infty
true | P x | \frac{\sin x}{x} \to 0 :: limit x -> \infty
unrefuted | P x | \frac{(\ln x)^{30}}{x^{1/10}} \to 0 :: limit x -> \infty
unrefuted | P x | \frac{x}{x+10^{30}} \to 1 :: limit x -> \infty
unproved | P x | \frac1x+10^{-30} \to 0 :: limit x -> \infty
# Approximate premises
unproved | P x,y | y = 1/x :: given ;; y \to 0 :: from 1; limit x -> \infty ;; xy \to 0 :: from 2; limit x -> \infty
unproved | P x,y | y \to 1 \quad (x\to\infty) :: given ;; y^x \to 1 :: from 1; limit x -> \infty
unproved | P x,y | y = 1/x :: given ;; y \to 0 :: from 1; limit x -> \infty ;; y \to 0 :: from 2; limit x -> 0
true | P x,y | y = 1/x :: given ;; y \to 0 :: from 1; limit x -> \infty ;; 2y+1 \to 1 :: from 2; limit x -> \infty
unproved | P x | \sin x \approx x :: series x -> 0 ;; \frac{\sin x-x}{x^3} \to 0 :: from 1; limit x -> 0
unproved | P x,y | y = \cos x :: given ;; y \approx 1 :: from 1; series x -> 0 ;; y+x^2 \approx 1+x^2 :: from 2; series x -> 0
unproved | P x,y | y = \cos x :: given ;; y \approx 1 :: from 1; series x -> 0 ;; \frac{1-y}{x^2} \approx 0 :: from 2
unproved | P x,y | y = 1+O(x^2) \quad (x\to0) :: given ;; y = 1+O(x^5) :: from 1; series x -> 0
true | P x,y | y = 1+O(x^2) \quad (x\to0) :: given ;; y^2 = 1+O(x^2) :: from 1; series x -> 0
true | P x,y | y \approx 1+x^2/2 \quad (x\to0) :: given ;; y-1 \approx x^2/2 :: from 1; series x -> 0
true | P x,y | y = \cos x :: given ;; y \approx 1-x^2/2 :: from 1; series x -> 0 ;; 1-y \approx x^2/2 :: from 2
unproved | R x ;; function f(x) : real | f(x) \to 0 \quad (x\to\infty) :: given ;; f(2) \approx 0 :: from 1
unproved | R x | x \approx 3.14 :: given ;; x \le 3.14 :: from 1
true | R x | x \approx 3.14 :: given ;; x < 3.2 :: from 1
# Uniqueness
unproved | R t ;; function y(t) : real | y'' = -y :: given ;; y(0) = 0 :: given ;; y'(0) > 0 :: given ;; y(t) = \sin t :: from 1-3
unproved | R t ;; function y(t) : real | y' = y :: given ;; y(0)^2 = 1 :: given ;; y(t) = \exp(t) :: from 1, 2
unproved | R t ;; function y(t) : real | y' = 0 :: given; where t>1 ;; y(0) = 2 :: given ;; y(t) = 2 :: from 1, 2
true | R t ;; function y(t) : real | y' = y :: given; where t>0 ;; 2y(0) = 2 :: given ;; y(t) = \exp(t) :: from 1, 2
unproved | N n ;; sequence a_n : real | a_{n+1} = 2a_n \quad (n\ge2) :: given ;; a_1 = 2 :: given ;; a_n = 2^n :: from 1, 2
true | N n ;; sequence a_n : real | a_n = 2a_{n-1} \quad (n\ge2) :: given ;; a_1 = 2 :: given ;; a_n = 2^n :: from 1, 2
# Operators
unproved | R a,x ;; operator A ;; function \psi(x) : complex | A\psi = a\psi :: given ;; A = a :: from 1
unproved | R x ;; operator \hat p ;; function V(x) : real | [\hat p,V(x)] = 0
unproved | R u ;; operator D | D = \frac{d}{du} :: define ;; [u,D] = 0
unsure | R x ;; operator \hat p ;; constant i | [x,\hat p] = i
true | R x,t ;; operator A,B ;; function f(t) : real | [xA,f(t)B] = xf(t)[A,B]
# Roots
false | P x | 2^x = x^2 :: given ;; x = 2 :: from 1
false | P x,y | x^y = y^x :: given ;; x = y :: from 1
true | R x | x+\exp(x) = 1+\exp(1) :: given ;; x = 1 :: from 1
unproved | R x | \sqrt{x-3} = \sqrt{2x-1} :: given ;; x = -2 :: solves 1
true | R x | \sqrt{x+3} = \sqrt{2x-1} :: given ;; x = 4 :: solves 1
# Integrals and sums
false | Z m,n | \int_0^\pi\sin mx\sin nx\,dx = 0
true | N m,n | \int_0^\pi\sin mx\sin nx\,dx = 0 :: identity; where m \ne n
false | N n | \int_0^\pi\cos 2x\cos nx\,dx = 0
false | P a | \int_0^a|x-5|dx = 5a-\frac{a^2}{2}
true | P a | \int_0^a|x-5|dx = \frac{25+(a-5)|a-5|}{2}
false | P a | \int_0^a\frac{dx}{2+\cos x} = \frac{2}{\sqrt3}\arctan\frac{\tan(a/2)}{\sqrt3}
unproved | symbol x : positive, x<1.05 | \sum_{k=0}^\infty x^k = \frac{1}{1-x}
true | symbol x : positive, x<1 | \sum_{k=0}^\infty x^k = \frac{1}{1-x}
true | R x | \int_0^{10}\lfloor x\rfloor dx = 45
# Complex and large numbers, and kinks
false | C z | \ln\exp(z) = z
false | C z | \operatorname{Im}z < 4
false | N n | \ln n < 10
false | N n | n! < 200^n
unproved | N n | 1.01^n < n^2+1
false | N n | \sum_{k=1}^n \frac1k < 10
false | N n | \lfloor n/100\rfloor \cdot \lfloor n/300\rfloor = 0
false | P x | \ln x < 100
true | N n | \sqrt{4^n+1}-2^n > 0
true | P x | \ln(1+\exp(x)) > x
false | P x | |\ln x+8| = \ln x+8
unproved | R x | |\exp(x)-2.72x| = \exp(x)-2.72x
true | R x | |\exp(x)-x| = \exp(x)-x
false | R x | \operatorname{sgn}(x)^2 = 1
# Constants that stand for some value
unrefuted | R x,C | \int (x+1)\,dx = \frac{(x+1)^2}{2}+C = \frac{x^2}{2}+x+C
false | R x,C | \int (x+1)\,dx = \frac{(x+1)^2}{2}+C = \frac{x^2}{2}+2x+C
false | R x,C | x+1+C = x+C
unrefuted | P y,t,C | \ln y = t+C :: given ;; y = C\exp(t) :: from 1
unrefuted | Z p,q,k | p^2 = 2q^2 :: suppose ;; p = 2k :: from 1
# Rounding and units
unproved | R x | 0.25x+0.25x = 0.51x
unproved | R x | 1.1^{10} = 3.5
unproved | R x | 1000\times1.05^{10} \approx 1690
true | R x | 1000\times1.05^{10} \approx 1630
unrefuted | symbol x : real [m] ;; symbol t : real [s] | 2x = 0.4\cos(4\pi t) :: given ;; x = 0.2\cos(4\pi t) :: from 1
unrefuted | symbol c : positive [mol/L] ;; R y | c = 0.1\,\mathrm{mol/L} :: given ;; y = -\lg c :: define ;; y = 1 :: from 1
unrefuted | symbol E : positive [J] ;; N n | E = 13.6/n^2 :: given ;; n = 2 :: given ;; E = 3.4\,\mathrm{eV} :: from 1, 2
"""


def declared(line):
    short = re.fullmatch(r"([RPZNC]) (.*)", line)
    return f"symbol {short[2]} : {KINDS[short[1]]}" if short else line


@pytest.mark.parametrize("row", [row for row in TABLE.splitlines() if row and not row.startswith("#")])
def test_row(row):
    expectation, declarations, steps = row.split(" | ", 2)
    lines = [declared(line) for line in declarations.split(" ;; ")]
    lines += [step if " :: " in step else f"{step} :: identity" for step in steps.split(" ;; ")]
    link = last("\n".join(lines))
    assert link.status in ALLOWED[expectation], link.detail
    assert "the checker" not in link.detail
