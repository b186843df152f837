"""Signs and inequalities."""

from alethic_helpers.checker.theories.inequalities.signs import by_signs
from alethic_helpers.checker.theories.theory import Theory

THEORY = Theory(tactics=[by_signs])
