"""Opens pages in a real browser: the Chromium on PATH or, with MO_TEST_BROWSER=firefox, the Firefox."""

import os
import shutil
import unittest

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox", "firefox-esr")}
KIND = os.environ.get("MO_TEST_BROWSER", "chromium")
BROWSER = next(filter(None, map(shutil.which, PROGRAMS[KIND])), None)
# Playwright adds --headless and an empty temporary profile.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    if KIND == "firefox":
        return playwright.firefox.launch(channel="moz-firefox", executable_path=BROWSER)
    # Chromium's sandbox does not start as root.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return playwright.chromium.launch(executable_path=BROWSER, args=FLAGS, chromium_sandbox=not is_root)


@unittest.skipUnless(BROWSER, f"no {KIND} on PATH")
class BrowserTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        from playwright.sync_api import sync_playwright

        cls.browser = launch(cls.enterClassContext(sync_playwright()))
        cls.addClassCleanup(cls.browser.close)

    def open(self, path, width=1280, height=800):
        """The test fails if the page raises an error, breaks its own policy or asks for any other file."""
        page = self.browser.new_page(viewport={"width": width, "height": height}, offline=True)
        self.addCleanup(page.close)
        self.complaints = complaints = []
        self.addCleanup(self.assertEqual, complaints, [])
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("request", lambda request: request.url != path.as_uri() and complaints.append(request.url))
        page.goto(path.as_uri())
        return page
