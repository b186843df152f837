"""For `install.py`: brings the default parts, and those that were added since, up to date in a new environment."""

import sys

from alethic_helpers.errors import AlethicError
from alethic_helpers.parts.adding import fetch
from alethic_helpers.parts.catalogue import PARTS, missing
from alethic_helpers.parts.packages import say


def main(wants_all: bool) -> None:
    wanted = [part for part in PARTS.values() if wants_all or part.is_default or not missing(part)]
    for number, part in enumerate(wanted, 1):
        say(f"Part {number} of {len(wanted)}: {part.feature}")
        if lacks := fetch(part):
            say(f"There is no ready-built {', '.join(lacks)} for this system. That costs only {part}.")


try:
    main("--all" in sys.argv)
except (AlethicError, OSError) as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    sys.exit(130)
