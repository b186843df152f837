"""One tab of Firefox, driven over WebDriver BiDi on loopback. It has the methods of `support.Browser`."""

import base64
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.export.support import need


class Firefox:
    def __init__(self, socket):
        self.socket, self.count = socket, 0
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(60))).get("id") != self.count:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path, width):
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": 800})
        self.call("browsingContext.navigate", context=self.tab, url="about:blank", wait="complete")
        self.call("browsingContext.navigate", context=self.tab, url=path.as_uri(), wait="complete")
        self.value("document.fonts.ready.then(() => true)")

    def value(self, script):
        script = f"Promise.resolve({script}).then(JSON.stringify)"
        answer = self.call(
            "script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True
        )
        return json.loads(answer["result"]["value"])

    def press(self, key):
        code = {"Tab": "\ue004", "Enter": "\ue006"}[key]
        keys = [{"type": kind, "value": code} for kind in ("keyDown", "keyUp")]
        self.call(
            "input.performActions", context=self.tab, actions=[{"type": "key", "id": "keys", "actions": keys}]
        )

    def screenshot(self):
        answer = self.call("browsingContext.captureScreenshot", context=self.tab, origin="document")
        return base64.b64decode(answer["data"])

    def printed(self):
        a4 = {"width": 21, "height": 29.7}
        return base64.b64decode(
            self.call("browsingContext.print", context=self.tab, page=a4, shrinkToFit=False)["data"]
        )


@contextmanager
def firefox(profile, scheme):
    """The colour scheme can be chosen only at the start."""
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox-esr")
    settings = {
        "layout.css.prefers-color-scheme.content-override": int(scheme == "light"),
        "network.dns.disabled": True,  # it would look up its makers' hosts
        "network.proxy.type": 0,
    }
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    log = profile / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | {"HOME": str(profile)}
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+(?=\s)", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[0]}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
