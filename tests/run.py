"""Sets up `.venv`, then runs ruff, mypy and the tests. Standard library only.

`--setup-only` stops after the first. Any other arguments go to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments):
    print("$ python", *arguments, flush=True)
    if code := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(code)


def main():
    if (
        not PYTHON.exists()
        or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode
    ):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # To compile all of SciPy and the rest takes longer than to fetch them, and the tests import little of it.
    options = ("--quiet", "--disable-pip-version-check", "--no-compile")
    run("-m", "pip", "install", *options, "--editable", ".[all,dev]")
    if sys.argv[1:] == ["--setup-only"]:
        return
    run("-m", "ruff", "check", ".")
    run("-m", "ruff", "format", "--check", ".")
    run("-m", "mypy", "--strict")
    run("-m", "compileall", "-q", "alethic_helpers")  # the tests start it hundreds of times
    run("-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", *sys.argv[1:])


if __name__ == "__main__":
    main()
