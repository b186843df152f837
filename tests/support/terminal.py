"""The real Claude Code binary in a terminal, with a user at its keyboard."""

import json
import os
import re
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

from tests.support.api import CLAUDE, ScriptedApi

PATIENCE = 120  # seconds; only a test that fails waits so long
_STYLES = re.compile(r"\x1b(\[[0-9;?<>=]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[()][A-Z]|.)")


class Terminal:
    def __init__(self, api, keyboard):
        self.api, self.keyboard, self.shown = api, keyboard, b""
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        with suppress(OSError):
            while chunk := os.read(self.keyboard, 65536):
                self.shown += chunk

    def shows(self, text, since=0):
        """Spaces do not count: the program often moves the cursor in their place."""
        plain = _STYLES.sub("", self.shown[since:].decode(errors="replace"))
        return "".join(text.split()) in "".join(plain.split())

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert not self.api.crashes, self.api.crashes[0]
            assert time.monotonic() < deadline, _STYLES.sub(" ", self.shown[-6000:].decode(errors="replace"))
            time.sleep(0.05)
        return found

    def press(self, keys, until):
        since = len(self.shown)
        os.write(self.keyboard, keys.encode())
        self.wait_for(lambda: self.shows(until, since))

    def type(self, line):
        """As a paste, which opens no menu of commands. Enter follows once the line is on the screen."""
        self.press(f"\x1b[200~{line} \x1b[201~", until=line[-12:])
        os.write(self.keyboard, b"\r")

    @property
    def main(self):
        return self.api.conversations()[None]


@contextmanager
def terminal(user, model, *arguments, **variables):
    import fcntl
    import struct
    import termios

    user.config.mkdir(exist_ok=True)
    settled = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
        "projects": {str(user.project): {"hasTrustDialogAccepted": True}},
    }
    (user.config / ".claude.json").write_text(json.dumps(settled))
    keyboard, screen = os.openpty()
    fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    with ScriptedApi(model) as api:
        process = subprocess.Popen(
            [CLAUDE, "--permission-mode", "default", *arguments],
            env=api.environment(user.home, TERM="xterm-256color", **user.variables, **variables),
            cwd=user.project,
            stdin=screen,
            stdout=screen,
            stderr=screen,
            start_new_session=True,
        )
        os.close(screen)
        try:
            window = Terminal(api, keyboard)
            window.wait_for(lambda: window.shows("❯"))
            yield window
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            os.close(keyboard)
