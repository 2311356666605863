"""Chromium, with third-party cookies blocked as in its own settings page."""

import json
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from courselight.web import cookies

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]

expect.set_options(timeout=30_000)  # other tests share the machine, and servers may be starting


@contextmanager
def chromium(**preferences):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    with tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
        Path(profile, "Default").mkdir()
        Path(profile, "Default", "Preferences").write_text(
            json.dumps({"profile": {"cookie_controls_mode": 1, **preferences}})
        )
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=program, args=_FLAGS
        )
        try:
            yield context
        finally:
            context.close()


@pytest.fixture
def page():
    """A page whose script errors and policy violations fail the test."""
    faults = []
    with chromium() as context:
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.on(
            "console", lambda line: "Security Policy" in line.text and faults.append(line.text)
        )
        yield context.pages[0]
    assert not faults


def give_session(page, tool_url, token, cookie=cookies.SESSION):
    """Skips the launch. `token` comes from `tests.support.clients`."""
    page.context.add_cookies([{"name": cookie, "value": token, "url": tool_url}])
