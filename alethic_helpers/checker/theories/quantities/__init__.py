"""Printed numbers, their rounding, and units."""

from alethic_helpers.checker.theories.quantities.lowering import examine
from alethic_helpers.checker.theories.quantities.notation import DIGITS, read_number, read_quantity
from alethic_helpers.checker.theories.theory import Theory

THEORY = Theory(
    notation=[(token, read_number) for token in (*sorted(DIGITS), ".")],
    suffixes=[read_quantity],
    examine=examine,
)
