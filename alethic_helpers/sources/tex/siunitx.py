"""The siunitx package: numbers and units, as plain LaTeX."""

from __future__ import annotations

import re
from decimal import Decimal

from alethic_helpers.sources.tex.engine import Commands, Engine
from alethic_helpers.sources.tex.macros import Macro
from alethic_helpers.sources.tex.stream import Stream
from alethic_helpers.sources.tex.tokens import Inert, is_command, joined

COMMANDS = Commands()


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + pair.partition("=")[0]: pair.rpartition("=")[2] for pair in pairs.split()}


_PREFIXES = _table(
    r"yocto=y zepto=z atto=a femto=f pico=p nano=n micro=\mu milli=m centi=c deci=d deca=da deka=da hecto=h "
    "kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y"
)
_UNITS = _table(
    "ampere=A candela=cd kelvin=K kilogram=kg gram=g metre=m meter=m mole=mol second=s becquerel=Bq coulomb=C "
    "farad=F gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N pascal=Pa radian=rad "
    "siemens=S sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb astronomicalunit=au bel=B dalton=Da "
    "day decibel=dB electronvolt=eV hectare=ha hour=h litre=L liter=L minute=min neper=Np tonne=t bar "
    r"angstrom=Å atomicmassunit=u barn clight=c mmHg knot arcminute=arcmin arcsecond=arcsec ohm=\Omega percent=\% "
    r"degree=deg degreeCelsius=^{\circ}C celsius=^{\circ}C kohm=k\Omega Mohm=M\Omega"
)
# As in `\km`, `\uA` and `\GeV`.
_SHORT = re.compile(r"\\([fpnumcdhkMGT]?)(g|m|s|mol|A|l|L|Hz|N|Pa|V|W|J|eV|F|H|K|C|T|Wh|dB)")
_POWERS = {"\\square": "2", "\\cubic": "3", "\\squared": "2", "\\cubed": "3"}
_NUMBER = re.compile(
    r"(?P<sign>[-+<>]|\\(?:pm|mp|approx|sim|leq?|geq?|ll|gg))?(?P<digits>\d*\.?\d*)"
    r"(?:\((?P<last>\d+)\)|(?:\((?=\d*\.)|\\pm|\+-)(?P<error>\d*\.?\d+)\)?)?(?:[eEdD](?P<power>[-+]?\d{1,4}))?"
)


def number(written: str) -> str:
    factors = re.split(r"(?<=\d) *x *(?=\d)", written)
    if len(factors) > 1:
        return " \\times ".join(map(number, factors))
    match = _NUMBER.fullmatch(re.sub(r"\s|\\,|[{}]", "", written).replace(",", "."))
    if not match:
        return written
    digits = re.sub(r"^\.", "0.", match["digits"]).rstrip(".")
    error = match["error"]
    if match["last"]:  # in units of the last digit
        error = f"{Decimal(match['last']).scaleb(-len(digits.partition('.')[2])):f}"
    parts = [
        f"({digits} \\pm {error})" if error else digits,
        match["power"] and f"10^{{{int(match['power'])}}}",
    ]
    sign = match["sign"] or ""
    return sign + " " * is_command(sign) + " \\times ".join(filter(None, parts))


def unit(engine: Engine, tokens: list[str]) -> str:
    """`\\per` binds the one unit after it, so each becomes a negative power."""
    stream = Stream(_spelt_out(engine, tokens, 10))
    factors: list[list[str]] = []  # each a name, a sign and a power
    prefix = sign = power = ""
    is_literal = False
    while token := stream.next():
        short = _SHORT.fullmatch(token)
        if token == "\\per":
            sign = "-"
        elif token in ("\\square", "\\cubic", "\\raiseto"):
            power = _POWERS.get(token) or stream.name()
        elif token in ("\\squared", "\\cubed", "\\tothe", "^") and factors:
            factors[-1][2] = _POWERS.get(token) or stream.name()
        elif token == "\\highlight":
            stream.argument()
        elif token in _PREFIXES:
            prefix = _PREFIXES[token]
        elif token in (".", "~", " ", "\\,", "\\cdot", "{", "}"):
            is_literal = is_literal and token in "{}"
        elif is_literal and not is_command(token) and not factors[-1][2] and token != "/":
            factors[-1][0] = joined([factors[-1][0], token])
        else:
            name = _UNITS.get(token) or (short[1].replace("u", "\\mu ") + short[2] if short else token)
            factors.append([joined([prefix, name]), sign, power])
            prefix = sign = power = ""
            is_literal = token != "/" and (not is_command(token) or token == "\\mu")
    written = (name + _raised(sign, power) for name, sign, power in factors)
    return re.sub(r"(?:\\,)?([/()])(?:\\,)?", r"\1", "\\,".join(written))


def _raised(sign: str, power: str) -> str:
    power = (sign + (power or "1")).replace("--", "")
    return "" if power == "1" else f"^{{{power}}}"


def _spelt_out(engine: Engine, tokens: list[str], depth: int) -> list[str]:
    """With the author's own units and macros replaced."""
    result = []
    for token in tokens:
        own = engine.meanings.get(f"\\@unit{token}")
        is_ours = token in _UNITS or token in _PREFIXES or token in _POWERS or _SHORT.fullmatch(token)
        own = own or (None if is_ours or token not in engine.defined_at else engine.meanings.get(token))
        if isinstance(own, Macro) and not own.parameters and depth:
            inner = _spelt_out(engine, [str(part) for part in own.body], depth - 1)
            # A unit that is given in letters is still one unit, which a prefix or `\per` takes whole.
            result += [*inner, " "]
        elif token not in ("\\text", "\\mathrm", "\\textrm", "\\ensuremath"):
            result.append(token)
    return result


@COMMANDS.add("@declareunit")
def _declare(engine: Engine, _: str) -> None:
    engine.stream.optional()
    name = engine.stream.name()
    engine.meanings[f"\\@unit{name}"] = Macro.of(engine.stream.argument())


@COMMANDS.add("@quantity")
def _quantity(engine: Engine, _: str) -> None:
    value = number(joined(engine.expanded(engine.stream.argument())))
    units = unit(engine, engine.stream.argument())
    text = value + "\\," * bool(value and units) + (f"\\mathrm{{{units}}}" if units else "")
    if value and units == "deg":  # with minutes and seconds after semicolons
        parts = zip(value.split(";"), ("^{\\circ}", "'", "''"), strict=False)
        text = "".join(part + sign for part, sign in parts if part)
    # It is one number, though it is printed as a product.
    before = (
        next((token for token in reversed(engine.boxes[-1].tokens) if token != " "), "")
        if engine.boxes
        else ""
    )
    is_product = bool(value) and ("\\times" in value or bool(units))
    if is_product and (before in ("/", "\\div") or before.isdigit() or engine.stream.peek() == "^"):
        text = f"({text})"
    engine.stream.push([Inert(text)] if engine.mode == "math" else ["\\@inline", "{", Inert(text), "}"])
