import os
import shutil

import httpx2
import pytest
from playwright.sync_api import sync_playwright
from talks import Sitting
from workbench import Tab, running


@pytest.fixture
def desk(tmp_path, monkeypatch):
    before = dict(os.environ)
    with Sitting(tmp_path, monkeypatch) as sitting:
        yield sitting
    os.environ.clear()  # the settings page sets variables
    os.environ.update(before)


@pytest.fixture
def server(desk):
    with running(desk.project.folder) as server:
        yield server


@pytest.fixture
def api(server):
    with httpx2.Client(
        base_url=f"{server.url}/api", headers={"Authorization": f"Bearer {server.token}"}, timeout=60
    ) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH. Install it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(params=["en", "ja"])
def tab(request, browser, server):
    """English is walked in the light theme, and Japanese in the dark."""
    language = request.param
    with browser.new_context(
        locale=language, color_scheme="dark" if language == "ja" else "light", viewport={"width": 1360, "height": 820}
    ) as context:
        tab = Tab(context.new_page(), server, language)
        yield tab
        assert (tab.complaints, tab.strays) == ([], [])
