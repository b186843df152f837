"""Whether pyproject.toml tells the truth: wheels for each system, and lower bounds that work."""

import re
import subprocess
import sys

from tests.support.wheels import ROOT

SYSTEMS = (
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.10", "3.11", "3.12", "3.13", "3.14")


def resolve(tools, *options, files=("pyproject.toml",)):
    """By uv, which unlike pip can resolve for another system, and for the lowest versions."""
    uv = tools / "uv" / "bin" / "uv"
    if not uv.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--target", tools / "uv", "uv"], check=True
        )
    command = [uv, "pip", "compile", *files, "--only-binary=:all:", "--no-header", "--no-annotate", "--quiet"]
    return subprocess.check_output([*command, *options], cwd=ROOT, text=True).split()


def resolve_everywhere(tools):
    for system in SYSTEMS:
        for python in PYTHONS:
            found = resolve(
                tools, "--extra=default", f"--python-platform={system}", f"--python-version={python}"
            )
            print(f"{system}, Python {python}: {len(found)} wheels")


def test_at_lowest(tools):
    """Needs `python3.10` on PATH. The tools for testing are the newest."""
    python = tools / "lowest" / "bin" / "python"
    pins = resolve(tools, "--extra=all", "--resolution=lowest-direct", "--python-version=3.10")
    assert not (untried := _bounds() - {_padded(*pin.split("==")) for pin in pins}), untried
    subprocess.run(["python3.10", "-m", "venv", "--clear", tools / "lowest"], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "--editable", f"{ROOT}[all,dev]", *pins], check=True
    )
    print(*pins, flush=True)
    subprocess.run([python, "-m", "pytest", "-q"], cwd=ROOT, check=True)


def _bounds():
    """A bound that another package lifts, or that has no wheel, would never be tried."""
    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    for_users = text[text.index("\n[project]") : text.index("\ndev = [")]
    return {_padded(*found) for found in re.findall(r'"([\w-]+)>=([\d.]+)', for_users)}


def _padded(name, version):
    return name, *[*version.split("."), "0", "0", "0"][:4]
