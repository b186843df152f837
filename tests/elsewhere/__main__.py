"""Repeats what docs/install.md says was run elsewhere. For Linux on x86-64.

    .venv/bin/python -m tests.elsewhere TOOLS [RUN]...

TOOLS is a folder for the downloads, which are kept. It needs `micromamba`, `unshare` and `ip`, and for `wine`
Debian's wine, wine64 and binutils. Each host runs in a network that has only loopback, with a dummy key.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.elsewhere import versions, wine
from tests.elsewhere.hosts import HOSTS
from tests.support.wheels import ROOT

RUNS = [*HOSTS, "wine", "wheels", "lowest"]


def fetch_host(tools, host):
    node = tools / "node" / "bin"
    if not node.exists():
        create = ["micromamba", "create", "-qy", "-p", node.parent, "-c", "conda-forge", "nodejs>=24.16,<25"]
        subprocess.run(create, check=True)
    if not (tools / host.name).exists():
        command = [
            node / "npm",
            "install",
            "--no-audit",
            "--no-fund",
            "--prefix",
            tools / host.name,
            host.package,
        ]
        subprocess.run(command, env={**os.environ, "PATH": f"{node}:{os.environ['PATH']}"}, check=True)


def offline(module, *arguments):
    """The user's folders are not in /tmp, where Codex refuses to keep its helpers."""
    folder = tempfile.mkdtemp(prefix="alethic-", dir="/var/tmp")
    unshare = ["unshare", "--net", *["--map-root-user"] * (os.geteuid() != 0)]
    inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, "-m", module]
    if subprocess.call([*unshare, *inside, *arguments, folder], cwd=ROOT):
        sys.exit(f"It failed. Its files are in {folder}")
    shutil.rmtree(folder)


def main(tools, runs):
    tools.mkdir(parents=True, exist_ok=True)
    for run in runs:
        if run in HOSTS:
            fetch_host(tools, HOSTS[run])
            offline("tests.elsewhere.session", run, tools)
        elif run == "wine":
            wine.fetch(tools)
            offline("tests.elsewhere.wine", tools)
        elif run == "wheels":
            versions.resolve_everywhere(tools)
        else:
            versions.test_at_lowest(tools)


if len(sys.argv) < 2 or set(sys.argv[2:]) - set(RUNS):
    sys.exit(f"{__doc__}\nRUN is one of {', '.join(RUNS)}; left out, all of them.")
main(Path(sys.argv[1]).resolve(), sys.argv[2:] or RUNS)
