"""A learner in Chromium."""

import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=30_000)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def press(page, name):
    """The first button or link of that name, outside the header."""
    main = page.get_by_role("main")
    main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).first.click()


def violations(page):
    """What axe finds serious."""
    page.wait_for_function("() => document.getAnimations().length === 0")
    found = Axe().run(page).response["violations"]
    return [(it["id"], it["nodes"][0]["html"]) for it in found if it["impact"] in ("serious", "critical")]


class Workspace:
    def __init__(self, page):
        self.page = page
        self.input = page.locator("#terminal-input")
        self.output = page.locator("#terminal-output")
        self.inspector = page.locator("#inspector")

    def open(self, path):
        self.page.goto(path)
        return self.wait_until_saved()

    def wait_until_saved(self):
        expect(self.page.locator("#connection")).to_have_attribute("data-state", "saved")
        return self

    def wait_for_prompt(self):
        self.wait_until_saved()
        expect(self.page.locator("#prompt")).not_to_be_empty()

    def enter(self, text):
        self.input.fill(text)
        self.input.press("Enter")

    def run(self, text):
        self.enter(text)
        self.wait_for_prompt()

    def shows(self, text):
        expect(self.output).to_contain_text(text)

    def pods(self, node=None):
        return self.page.locator(f'[data-node="{node}"] [data-pod]' if node else "[data-waiting] [data-pod]")
