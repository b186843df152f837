"""The scripts that tie an installed pack to this Python, whatever the PATH.

They are POSIX scripts on Windows too, where Claude Code runs them with Git Bash. Other hosts mostly use PowerShell
there, and get a Python script as well: a batch file would mangle a path with `&` or Chinese in it.
"""

from __future__ import annotations

import shlex
import sys
from pathlib import Path

import alethic_helpers
from alethic_helpers.hosts.hook.context import MANIFEST
from alethic_helpers.hosts.installer.places import Place
from alethic_helpers.pack import PYTHON_LAUNCHER, SHELL, for_powershell

# Python caches no bytecode for the script that it is given, so the hook is imported.
HOOK_ENTRY = (
    "import sys; sys.path.append(sys.argv[1]); from alethic_helpers.hosts.hook.main import main; main()"
)


ON_WINDOWS = sys.platform == "win32"
_FOR_POWERSHELL = f"""# Written by `alethic-helpers install`. Runs the helper with this pack's prompts.
import os
import sys

from alethic_helpers.cli import main

os.environ["ALETHIC_PACK"] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
if sys.argv[1:2] not in (["run"], ["batch"], ["bench"]):  # whose roles have Claude Code's Bash
    os.environ["{SHELL}"] = "powershell"
main()
"""


def launchers(place: Place) -> dict[Path, str]:
    found = {place.launcher: _helper(place.pack)}
    if place.host == "claude":
        found[place.launcher.with_name("alethic-hook")] = _hook()
    found.setdefault(main_launcher(place), _FOR_POWERSHELL)
    return found


def main_launcher(place: Place) -> Path:
    return place.pack / PYTHON_LAUNCHER if ON_WINDOWS and place.host != "claude" else place.launcher


def spelt(place: Place) -> str:
    """For a SKILL.md."""
    posix = f"`{_quoted(place.launcher)}`"
    if main_launcher(place) == place.launcher:
        return posix
    return f"`{for_powershell(place.pack)}` in PowerShell, and for {posix} in Bash"


def _helper(pack: Path) -> str:
    return f"""#!/bin/sh
# Written by `alethic-helpers install`. Runs the helper with this pack's prompts.
python={_quoted(sys.executable)}
if [ ! -x "$python" ]; then
    echo "Error: Alethic's Python ($python) is gone. Install Alethic again." >&2
    exit 2
fi
# The pack may have been moved with its project, or this script may be reached by a link.
case $0 in /* | ?:*) ALETHIC_PACK=${{0%/bin/*}} ;; *) ALETHIC_PACK= ;; esac
[ -f "$ALETHIC_PACK/{MANIFEST}" ] || ALETHIC_PACK={_quoted(pack)}
export ALETHIC_PACK
exec "$python" -I -m alethic_helpers "$@"
"""


def _hook() -> str:
    return f"""#!/bin/sh
# Written by `alethic-helpers install`. This runs in all Claude Code work, so a broken install stays quiet.
python={_quoted(sys.executable)}
packages={_quoted(Path(alethic_helpers.__file__).parent.parent)}
[ -x "$python" ] && [ -d "$packages/alethic_helpers" ] || exit 0
exec "$python" -I -S -c '{HOOK_ENTRY}' "$packages"
"""


def _quoted(path: str | Path) -> str:
    return shlex.quote(Path(path).as_posix())
