"""Opens exported files the way their readers' programs do."""

import base64
import json
import os
import select
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest

from alethic_helpers.reports.export import WRITERS, export

ENDINGS = list(WRITERS)
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def need(thing, name):
    if not thing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
    return thing


def need_chinese_font():
    import typst

    families = typst.Fonts().families()
    need(any(name in families for name in ("Noto Serif CJK SC", "Songti SC", "SimSun")), "fonts-noto-cjk")


def exported(page, folder, ending):
    target = folder / f"out{ending}"
    return target, export(page, target)


def word_part(path, name="word/document.xml"):
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read(name))


def main_element(path):
    html = path.read_text(encoding="utf-8")
    return ElementTree.fromstring(html[html.index("<main>") : html.index("</body>")])


def text_of(path):
    """What a reader sees, with no white space, since each format breaks lines in its own places."""
    if path.suffix == ".pdf":
        program = need(shutil.which("pdftotext"), "poppler-utils")
        text = subprocess.run([program, "-raw", path, "-"], capture_output=True, check=True).stdout.decode()
    elif path.suffix == ".tex":
        text = path.read_text(encoding="utf-8").partition(r"\begin{document}")[2]
        for command, sign in (("textbackslash", "\\"), ("textless", "<"), ("textgreater", ">")):
            text = text.replace(f"\\{command}{{}}", sign).replace(f"\\{command}", sign)
    else:
        text = "".join((word_part(path) if path.suffix == ".docx" else main_element(path)).itertext())
    return squeezed(text)


def squeezed(text):
    return "".join(text.split())


class Browser:
    """One tab of Chromium, driven over the DevTools pipe: no port, and no driver to install."""

    def __init__(self, commands, answers):
        self.commands, self.answers, self.buffer = commands, answers, b""
        self.events, self.session, self.count = [], {}, 0
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Page.enable")
        self.call("Network.enable")

    def receive(self):
        while b"\0" not in self.buffer:
            assert select.select([self.answers], [], [], 60)[0], "Chromium does not answer"
            chunk = os.read(self.answers, 1 << 16)
            assert chunk, "Chromium has ended"
            self.buffer += chunk
        message, _, self.buffer = self.buffer.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            pass
        return answer["result"]

    def open(self, path, width, media="screen", scheme="light"):
        """Returns the addresses that the page asked for."""
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False
        )
        self.call(
            "Emulation.setEmulatedMedia",
            media=media,
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.receive()
        self.value("document.fonts.ready.then(() => true)")
        requests = (event for event in self.events if event.get("method") == "Network.requestWillBeSent")
        return [
            url for event in requests if not (url := event["params"]["request"]["url"]).startswith("data:")
        ]

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)[
            "result"
        ]["value"]

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            code, typed = {"Tab": (9, ""), "Enter": (13, "\r")}[key]
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=typed)

    def screenshot(self):
        width, height = self.value("[innerWidth, document.documentElement.scrollHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        return base64.b64decode(
            self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"]
        )

    def printed(self):
        return base64.b64decode(self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])


@contextmanager
def chromium(profile):
    program = need(sys.platform != "win32" and shutil.which("chromium"), "chromium")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --remote-debugging-pipe"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""  # Chromium does not start as root without it
    # Chromium reads commands from descriptor 3, and answers on 4.
    command = [
        "sh",
        "-c",
        'exec "$@" 3<&0 4>&1 >/dev/null',
        "sh",
        program,
        *flags.split(),
        f"--user-data-dir={profile}",
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield Browser(process.stdin.fileno(), process.stdout.fileno())
        finally:
            process.terminate()
