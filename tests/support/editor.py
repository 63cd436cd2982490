"""A learner at the page's editor."""

import re

from playwright.sync_api import expect

KEYS = {"Esc": "Escape", "CR": "Enter", "BS": "Backspace", "Tab": "Tab", "Up": "ArrowUp", "Down": "ArrowDown"}
KEY = re.compile(rf"<({'|'.join(KEYS)}|[CM]-.)>")
TEXT = "document.getElementById('editor-text').env?.editor.getValue()"


class Editor:
    def __init__(self, workspace):
        self.workspace = workspace
        self.page = workspace.page
        self.panel = self.page.locator("#editor")
        self.message = self.page.locator("#editor-message")
        self.offers = self.page.locator("#unsaved-texts li")

    def open(self, line):
        self.workspace.enter(line)
        return self.wait_until_open()

    def wait_until_open(self):
        expect(self.page.locator("#editor .ace_text-input")).to_be_focused()
        return self

    def wait_until_closed(self):
        expect(self.panel).to_be_hidden()
        self.workspace.wait_for_prompt()
        return self

    def type(self, keys, *, key_by_key=False):
        """In vi's notation, with `<M-a>` for Alt."""
        for index, part in enumerate(KEY.split(keys)):
            if index % 2:
                self.page.keyboard.press(KEYS.get(part) or {"C": "Control+", "M": "Alt+"}[part[0]] + part[2:])
            elif part.startswith(":") and not key_by_key:
                self.page.keyboard.type(":")
                self.page.keyboard.insert_text(part[1:])  # Key by key, a long command takes many round trips.
            else:
                self.page.keyboard.type(part)
        return self

    @property
    def text(self):
        return self.page.evaluate(TEXT)

    def holds(self, text):
        self.page.wait_for_function(f"text => {TEXT} === text", arg=text)
        return self

    def file(self, name):
        return self.page.request.get(f"{self.page.url}file/", params={"path": name}).text()

    def choose(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
        return self

    def wait_until_on_server(self):
        self.page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes(':unsaved:'))")
        return self
