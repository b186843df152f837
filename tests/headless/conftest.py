import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from unittest import mock

import pytest

from alethic_helpers import cli
from alethic_helpers.hosts.headless import runner
from tests.headless.support import CountingApi, play


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Desk:
    """A user's folder, with an empty home and a scripted API. Set `model` to change what that answers."""

    def __init__(self, folder, capsys, stack):
        self.folder, self.home, self.capsys = folder / "work", folder / "home", capsys
        self.folder.mkdir()
        self.home.mkdir()
        self.model = play
        self.api = stack.enter_context(CountingApi(lambda request: self.model(request)))

    @contextmanager
    def environment(self, **more):
        with mock.patch.dict(os.environ, self.api.environment(self.home, **more), clear=True):
            yield

    def __call__(self, *arguments, **more):
        """In this process, which saves loading the SDK each time. The roles run in the real binary."""
        with self.environment(**more):
            code = cli.run(list(arguments))
        return Ran(code, *self.capsys.readouterr())

    def launch(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen(
            [sys.executable, "-m", "alethic_helpers", *arguments],
            env=self.api.environment(self.home, TERM="xterm"),
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
            **streams,
        )

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    @property
    def sessions(self):
        return sorted(path.parent for path in self.folder.glob(".alethic/*/events.jsonl"))


@pytest.fixture
def desk(tmp_path, capsys, monkeypatch):
    with ExitStack() as stack:
        desk = Desk(tmp_path.resolve(), capsys, stack)
        monkeypatch.chdir(desk.folder)
        monkeypatch.setattr(runner, "FIRST_WAIT", 0.01)
        yield desk
