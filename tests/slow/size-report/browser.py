"""Clicks and types in headless Chromium, through its DevTools protocol on a pair of pipes."""

import base64
import json
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120
KEY_CODES = {"Backspace": 8, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync",
                 "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]


class Browser:
    def __init__(self, profile: str) -> None:
        theirs_in, self.commands = os.pipe()
        self.replies, theirs_out = os.pipe()
        # Chromium's own sandbox cannot start as root.
        root_flags = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 0<&- >chromium.log 2>&1', "sh", "chromium",
             "--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe",
             f"--user-data-dir={profile}", *OFFLINE_FLAGS, *root_flags],
            stdin=theirs_in, stdout=theirs_out)
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread = b""
        self.session: dict[str, str] = {}
        self.tab: dict[str, str] = {}

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            is_ready = select.select([self.replies], [], [], PATIENCE_SECONDS)[0]
            if not is_ready or not (more := os.read(self.replies, 1 << 20)):
                sys.exit("Chromium does not answer; see chromium.log")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: object) -> Any:
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            if reply["method"] in ("Runtime.exceptionThrown", "Log.entryAdded"):
                sys.exit(f"the page complains: {reply['params']}")
        if "error" in reply or "exceptionDetails" in reply["result"]:
            sys.exit(f"{method} {params} failed: {reply}")
        return reply["result"]

    def new_tab(self) -> None:
        self.session = {}
        if self.tab:
            self.call("Target.closeTarget", **self.tab)
        self.tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **self.tab, flatten=True)
        self.call("Runtime.enable")
        self.call("Log.enable")
        self.call("Performance.enable", timeDomain="threadTicks")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Emulation.setDeviceMetricsOverride", width=1400, height=850,
                  deviceScaleFactor=1, mobile=False)

    def go_to(self, page: str) -> None:
        self.call("Page.navigate", url=Path(page).resolve().as_uri())
        self.settle()

    def open(self, page: str) -> None:
        self.new_tab()
        self.go_to(page)

    def reload(self) -> None:
        self.evaluate("document.body.ariaBusy = true")
        self.call("Page.reload")
        self.settle()

    def go_back(self) -> None:
        address = self.evaluate("location.href")
        self.evaluate("history.back()")
        self.wait_for(f"location.href !== {json.dumps(address)}")
        self.settle()

    def evaluate(self, expression: str) -> Any:
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return result["result"].get("value")

    def fail(self, problem: str) -> None:
        self.screenshot("failure.png")
        raise AssertionError(f"{problem}; see failure.png")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.evaluate(condition):
            if time.monotonic() > deadline:
                self.fail(f"never true: {condition}")
            time.sleep(0.03)

    def settle(self) -> None:
        self.wait_for("document.body?.ariaBusy === 'false'")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.textContent)"))

    def text(self, selector: str) -> str:
        return "".join(self.texts(selector))

    def expect(self, selector: str, *wanted: str) -> None:
        for part in wanted:
            if part not in self.text(selector):
                self.fail(f"{selector} lacks {part!r}: {self.text(selector)[:2000]!r}")

    def expect_equal(self, actual: object, wanted: object) -> None:
        if actual != wanted:
            self.fail(f"{actual!r} is not {wanted!r}")

    def move_mouse(self, x: float, y: float, is_click: bool) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for step in ("mousePressed", "mouseReleased") if is_click else ():
            self.call("Input.dispatchMouseEvent", type=step, x=x, y=y, button="left", clickCount=1)

    def point_at(self, selector: str, start: str = "", is_click: bool = True) -> None:
        """At the first such element whose text has that start."""
        x, y = self.evaluate(f"""{{
          const found = [...document.querySelectorAll({json.dumps(selector)})]
            .find((e) => e.textContent.startsWith({json.dumps(start)}));
          found.scrollIntoView({{block: "nearest"}});
          const box = found.getBoundingClientRect();
          [box.x + box.width / 3, box.y + box.height / 2] }}""")
        self.move_mouse(x, y, is_click)
        self.settle()

    def press(self, key: str) -> None:
        text = {"Enter": "\r"}.get(key, "" if key in KEY_CODES else key)
        fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
        self.call("Input.dispatchKeyEvent", type="keyUp", **fields)
        if key == "Enter":
            self.settle()

    def search(self, words: str) -> None:
        self.point_at("#search")
        self.evaluate("document.activeElement.select()")
        if words:
            self.call("Input.insertText", text=words)
        else:
            self.press("Backspace")
        self.settle()

    def choose(self, selector: str, key: str = "ArrowDown") -> None:
        self.evaluate(f"document.querySelector('{selector}').focus()")
        self.press(key)

    def screenshot(self, name: str) -> None:
        Path(name).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def busy_seconds(self) -> float:
        """The processor time of all the threads of the tab's process."""
        metrics = self.call("Performance.getMetrics")["metrics"]
        return float(next(m["value"] for m in metrics if m["name"] == "ProcessTime"))


@contextmanager
def running_browser() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            yield browser
        finally:
            browser.process.terminate()
            browser.process.wait()
