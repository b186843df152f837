"""Examines the installs, the environment and the current folder's sessions. Changes nothing."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from alethic_helpers import __version__, pack
from alethic_helpers.errors import AlethicError
from alethic_helpers.hosts import sandbox
from alethic_helpers.hosts.installer import git_bash, launchers, manifest
from alethic_helpers.hosts.installer.findings import Finding
from alethic_helpers.hosts.installer.install import BESIDE
from alethic_helpers.hosts.installer.places import HOSTS, Place, config_folder, installed_places
from alethic_helpers.hosts.installer.stored import examine_sessions
from alethic_helpers.parts import catalogue
from alethic_helpers.parts.adding import OURS
from alethic_helpers.sessions import files
from alethic_helpers.words import phrase

SCRIPTS = {
    "confined": "Roles' scripts are confined by bubblewrap, and run unasked.",
    "allowed": "Roles' scripts are allowed: they run unasked and unconfined, with your rights.",
    "asked": "You are asked before each script of a role runs. `install --allow-python` ends that.",
}


def about_scripts(allow_python: bool | None) -> str:
    if pack.in_host_sandbox() and not sandbox.works():
        return phrase("host_sandbox", "en")
    return " ".join(filter(None, [SCRIPTS[script_policy(allow_python)], sandbox.obstacle()]))


def script_policy(allow_python: bool | None) -> str:
    return "confined" if sandbox.works() else "allowed" if allow_python else "asked"


def examine() -> list[Finding]:
    places = installed_places()
    findings = [finding for place in places for finding in _examine_install(place)]
    plugin = _marketplace_plugin()
    if plugin:
        findings.append(
            Finding("install", "ok", f"Claude Code: from a marketplace or a checkout, in {plugin}")
        )
        findings += _examine_hook(plugin)
    elif not places:
        findings.append(
            Finding("install", "problem", "Alethic is not installed. Run `alethic-helpers install`.")
        )
    in_claude = [place for place in places if place.host == "claude"]
    if len(in_claude) + bool(plugin) > 1:
        findings.append(Finding("install", "note", "Claude Code has several copies here. Keep one of them."))
    if not in_claude:
        findings.append(_scripts(None))
    if (in_claude or plugin) and not shutil.which("claude"):
        findings.append(Finding("install", "note", "There is no `claude` on PATH."))
    with ThreadPoolExecutor() as pool:
        findings += pool.map(_examine_part, catalogue.PARTS.values())
    return [*findings, *examine_sessions()]


def about_absence(part: catalogue.Part) -> Finding | None:
    if not (missing := catalogue.missing(part)):
        return None
    if not part.is_default and Path(sys.prefix, OURS).exists():
        return Finding("parts", "ok", f"{part.name} is added on first use ({part.feature})")
    return Finding(
        "parts",
        "note",
        f"{part.name} lacks {', '.join(missing)} ({part.feature}). Try `alethic-helpers add {part.name}`.",
    )


def _examine_part(part: catalogue.Part) -> Finding:
    if absence := about_absence(part):
        return absence
    if fault := catalogue.fault(part, sys.executable):
        return Finding(
            "parts",
            "problem",
            f"{part.name} is installed but fails ({fault}). Make the environment {sys.prefix} anew.",
        )
    return Finding("parts", "ok", f"{part.name} works ({part.feature})")


def _examine_install(place: Place) -> Iterator[Finding]:
    try:
        record = manifest.load(place)
    except AlethicError as error:
        yield Finding("install", "problem", error.message)
        return
    assert record
    again = f"Run `alethic-helpers install{place.flags}` again."
    found = {
        name: manifest.digest_of(place.root / name) for name in record.files if not name.endswith(BESIDE)
    }
    problems = [f"{place.root / name} is missing." for name, digest in found.items() if not digest]
    launcher = launchers.main_launcher(place)
    may_run = not place.project or _has_our_launchers(place)
    if not may_run:
        yield Finding(
            "install", "note", f"The launchers in {place.pack} are not this helper's, and were not tried."
        )
    elif (answer := _run(launcher, ["--version"])).split()[-1:] != [record.version]:
        problems.append(f"{launcher} should start version {record.version}, but gave: {answer}")
    for problem in problems:
        yield Finding("install", "problem", f"{problem} {again}")
    if not problems:
        yield Finding("install", "ok", f"{HOSTS[place.host]}: Alethic {record.version} in {place.root}")
    if record.version != __version__:
        yield Finding("install", "note", f"This helper is version {__version__}. {again}")
    for name, digest in found.items():
        if digest not in (None, record.files[name]):
            yield Finding("install", "note", f"You have edited {place.root / name}.")
    if place.host == "claude":
        if may_run:
            yield from _examine_hook(place.pack)
        yield _scripts(record.allow_python)


def _has_our_launchers(place: Place) -> bool:
    """A project may come from someone else, and to examine it must not run their code."""
    return all(files.holds(path, text.encode()) for path, text in launchers.launchers(place).items())


def _examine_hook(plugin: Path) -> Iterator[Finding]:
    event = {
        "session_id": "doctor",
        "hook_event_name": "UserPromptExpansion",
        "command_name": "alethic:math-proof",
    }
    with tempfile.TemporaryDirectory() as data:
        variables = {"CLAUDE_PLUGIN_ROOT": str(plugin), "CLAUDE_PLUGIN_DATA": data}
        answer = _run(plugin / "bin" / "alethic-hook", [], json.dumps(event), variables)
    if "Alethic saved the request" in answer:
        yield Finding("hook", "ok", "The hook answers.")
    else:
        yield Finding("hook", "problem", f"The hook in {plugin} gave {answer or 'no answer'}. Install again.")


def _scripts(allow_python: bool | None) -> Finding:
    return Finding("scripts", "ok", about_scripts(allow_python))


def _marketplace_plugin() -> Path | None:
    """The repository itself as a plugin: the one whose launcher started us, or the one Claude Code lists."""
    started = pack.installed()
    if started and (started / "install.py").is_file():
        return started
    try:
        plugins = json.loads((config_folder() / "plugins" / "installed_plugins.json").read_bytes())
        return Path(plugins["plugins"]["alethic@alethic"][-1]["installPath"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _run(script: Path, arguments: list[str], text: str = "", variables: dict[str, str] | None = None) -> str:
    """What a launcher prints, or why it could not be started."""
    shell = []
    if script.suffix == ".py":
        shell = [sys.executable, "-I"]
    elif git_bash.NEEDED:
        if not (bash := git_bash.find()):
            return git_bash.MISSING
        shell = [bash]
    try:
        done = subprocess.run(
            [*shell, script.as_posix(), *arguments],
            input=text.encode(),
            capture_output=True,
            env={**os.environ, **(variables or {})},
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stdout or done.stderr).decode(errors="replace").strip()
