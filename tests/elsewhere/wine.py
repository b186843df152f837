"""Windows' CPython under Wine: `install.py`, a session, the exports, the hook and an upgrade.

Git for Windows is not at hand, so the install is for another host, and goes through its Python launcher.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from alethic_helpers.hosts.installer.launchers import HOOK_ENTRY
from alethic_helpers.parts.catalogue import PARTS
from tests.elsewhere.versions import resolve
from tests.support.cast import SCRIPT, Cast
from tests.support.wheels import copy_source

# Wine 8 lacks this library, from which programs written in Rust take their random numbers.
BCRYPT = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
HELD_OPEN = """
import pathlib, threading
from alethic_helpers.sessions.files import replace
table = pathlib.Path("results.csv")
table.write_text("old")
threading.Timer(0.5, open(table).close).start()
replace(table, "new")
print(table.read_text())
"""


def fetch(tools):
    python, wheels = tools / "windows-python", tools / "windows-wheels"
    if not python.exists():
        create = [
            "micromamba",
            "create",
            "-qy",
            "-p",
            python,
            "--platform=win-64",
            "-c",
            "conda-forge",
            "python=3.11",
        ]
        subprocess.run(create, env={**os.environ, "CONDA_OVERRIDE_WIN": "10"}, check=True)
        for name in ("lib", "bin"):  # Wine would take the first for Lib
            shutil.rmtree(python / name, ignore_errors=True)
        (tools / "bcrypt.def").write_text(BCRYPT)
        library = python / "bcryptprimitives.dll"
        subprocess.run(
            ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, tools / "bcrypt.def"], check=True
        )
    (tools / "build.in").write_text("hatchling\n")
    options = ("--extra=default", "--extra=typeset", "--python-platform=windows", "--python-version=3.11")
    pins = resolve(tools, *options, files=("pyproject.toml", tools / "build.in"))
    download = [
        "download",
        "-q",
        "--no-deps",
        "--platform=win_amd64",
        "--python-version=3.11",
        "--dest",
        wheels,
    ]
    subprocess.run([sys.executable, "-m", "pip", *download, *pins], check=True)


def on_windows(path):
    return f"Z:{path}"


def on_linux(path):
    return Path(path[2:].replace("\\", "/"))


class Windows:
    def __init__(self, tools, folder):
        self.project, self.home = folder / "R&D notes", folder / "home 张"
        self.project.mkdir()
        self.home.mkdir()
        self.variables = {
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HOME": str(folder),
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEPATH": on_windows(tools / "windows-python"),
            "CLAUDE_CONFIG_DIR": on_windows(self.home / ".claude"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": on_windows(tools / "windows-wheels"),
        }
        # NumPy needs more of the C library than Wine's has.
        overrides = r"HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides"
        self.run("reg", "add", overrides, "/v", "ucrtbase", "/d", "native,builtin")

    def run(self, *command, code=0, stdin=""):
        """All three streams are pipes, or Python does not start under Wine."""
        words = [on_windows(word) if isinstance(word, Path) else word for word in command]
        done = subprocess.run(
            ["wine", *words],
            env=self.variables,
            cwd=self.project,
            input=stdin.encode(),
            capture_output=True,
            timeout=900,
        )
        output = (done.stdout + done.stderr * bool(code or done.returncode)).decode(errors="replace")
        assert done.returncode == code, output
        return output


def derive(windows, helper):
    (windows.project / "request.md").write_text("-p quick Derive the period of a pendulum")
    step = json.loads(windows.run(*helper, "start", "alethic-derive", "request.md"))
    assert step["then"].startswith("& '"), step["then"]
    while step["state"] != "done":
        for entry in step["spawn"]:
            card = json.loads(on_linux(entry["brief"]).with_name("task.json").read_bytes())
            card |= {name: list(map(on_linux, card[name])) for name in ("reads", "writes")}
            if card["role"] == "verifier":
                script = on_linux(card["scratch"]) / "check.py"
                script.write_text(f"import scipy.optimize\n{SCRIPT}")
                assert "sum 45" in windows.run(*helper, "python", script)
            for path, text in Cast().outputs(card):
                path.write_text(text, encoding="utf-8")
        step = json.loads(windows.run(*helper, "next", *(f"--done={entry['id']}" for entry in step["spawn"])))
    return step


def ask_hook(windows, scripts):
    """As its launcher would start it."""
    event = {
        "session_id": "s",
        "hook_event_name": "UserPromptExpansion",
        "command_name": "alethic:math-proof",
    }
    windows.variables |= dict.fromkeys(("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"), on_windows(windows.home))
    command = (scripts / "python.exe", "-I", "-S", "-c", HOOK_ENTRY, scripts.parent / "Lib/site-packages")
    return windows.run(*command, stdin=json.dumps(event))


def main(tools, folder):
    windows, scripts = Windows(tools, folder), folder / "home 张/.claude/alethic/venv/Scripts"
    install = (tools / "windows-python/python.exe", copy_source(folder / "clone") / "install.py")
    assert "needs Git Bash" in windows.run(*install, code=2)
    for _ in ("install", "upgrade"):
        windows.run(*install, "--host", "codex", "--project")
    assert "version" in windows.run(scripts / "alethic-helpers.exe", "--version")

    helper = (scripts / "python.exe", "-I", windows.project / ".agents/.alethic-pack/bin/alethic-helpers.py")
    step = derive(windows, helper)
    assert step["result"]["status"] == "solved", step
    for ending in ("html", "pdf", "tex", "docx"):
        windows.run(*helper, "export", step["session"], "-o", f"result.{ending}")
        assert (windows.project / f"result.{ending}").stat().st_size
    assert windows.run(*helper, "doctor").count(" works (") == len(PARTS) - 1, "all but `run`"
    assert "Alethic saved the request" in ask_hook(windows, scripts)
    assert windows.run(scripts / "python.exe", "-c", HELD_OPEN).strip() == "new"
    subprocess.run(["wineserver", "--wait"], env=windows.variables, check=True)
    print("wine: SOLVED")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
