"""The real server on loopback, and a page of it in Chromium."""

import json
import os
import re
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from axe_playwright_python.sync_playwright import Axe

import uradori
from uradori.web.server import listen, server_for
from uradori.web.site import Site

STATIC = Path(uradori.__file__).parent / "web" / "static"
JAPANESE = json.loads(re.sub(r",\s*};", "}", (STATIC / "japanese.js").read_text("utf-8").partition(" = ")[2]))


@contextmanager
def running(data_folder):
    site, ready = Site(data_folder, "default", None), threading.Event()
    with listen(0) as socket:
        server = server_for(site, ready.set)
        (thread := threading.Thread(target=server.run, args=([socket],), daemon=True)).start()
        ready.wait()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{socket.getsockname()[1]}", token=site.token)
        finally:
            server.should_exit = True
            thread.join()


class Tab:
    """Controls are named in English, whatever the page's language."""

    def __init__(self, page, server, language):
        self.page, self.language, self.complaints, self.strays = page, language, [], []
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on(
            "response", lambda got: got.url.startswith((server.url, "data:", "blob:")) or self.strays.append(got.url)
        )
        page.goto(f"{server.url}/?token={server.token}")
        self.settle()

    def __call__(self, selector):
        return self.page.locator(selector)

    def words(self, english, *values):
        return (JAPANESE.get(english, english) if self.language == "ja" else english).format(*values)

    def settle(self):
        self.page.wait_for_selector("main:not([aria-busy]) h1")

    def _named(self, role, name, *values):
        within = self("dialog") if self("dialog").count() else self.page
        return within.get_by_role(role, name=self.words(name, *values), exact=True)

    def press(self, name, *values):
        self._named("button", name, *values).first.click()

    def follow(self, name, *values):
        self._named("link", name, *values).last.click()
        self.page.wait_for_timeout(30)
        self.settle()

    def type(self, name, text):
        self._named("textbox", name).first.fill(text)

    def answer(self, label, text, action):
        self.page.wait_for_selector("dialog")
        (self("dialog textarea") if label is None else self._named("textbox", label)).fill(text)
        self.press(action)
        self.page.wait_for_selector("dialog", state="detached")

    def give(self, selector, **files):
        self(f"{selector} input[type=file]").set_input_files(
            [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
        )

    def select(self, selector):
        self(selector).first.evaluate("element => getSelection().selectAllChildren(element)")

    def look(self, name):
        """Holds the view to axe. With URADORI_SHOTS set before the run, it also saves a picture."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")["violations"]
        if SHOTS:
            self.page.screenshot(path=Path(SHOTS, f"{name}-{self.language}.png"))
        serious = [
            (each["id"], each["nodes"][0]["html"][:200]) for each in found if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], name


SHOTS = os.environ.get("URADORI_SHOTS")
