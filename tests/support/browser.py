"""A learner in Chromium."""

import shutil

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

# The first opens a page for under half the processor time of the others.
NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--disable-quic",
]

# Lets a test close the page's socket with any code, and keep it away. Nothing fails, so nothing reaches the console.
FRAIL_SOCKET = """
window.WebSocket = class extends WebSocket {
  constructor(...all) {
    if (sessionStorage.isCutOff) {
      const dead = Object.assign(new EventTarget(), { readyState: WebSocket.CLOSED, OPEN: WebSocket.OPEN });
      setTimeout(() => dead.onclose({ code: 1006 }));
      return dead;
    }
    super(...all);
    window.dropSocket = (code) => {
      const onclose = this.onclose;
      this.onclose = null;
      this.close();
      window.dropSocket = () => {};
      onclose({ code });
    };
  }
};
"""

# The whole result lists every rule that has passed, and takes longer to hand over than to find.
RUN_AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .map((it) => [it.impact, it.id, it.nodes[0].html])"""
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def press(page, name):
    """The first button or link of that name, outside the header."""
    main = page.get_by_role("main")
    main.get_by_role("button", name=name).or_(main.get_by_role("link", name=name)).first.click()


def violations(page, impacts=("serious", "critical")):
    """What axe finds."""
    # The editor's cursor blinks without end.
    page.wait_for_function("() => document.getAnimations().every((it) => it.effect.getTiming().iterations > 1)")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [(rule, html) for impact, rule, html in page.evaluate(RUN_AXE) if impact in impacts]


class Workspace:
    def __init__(self, page):
        self.page = page
        self.input = page.locator("#terminal-input")
        self.output = page.locator("#terminal-output")
        self.inspector = page.locator("#inspector")

    def open(self, path):
        self.page.goto(path)
        return self.wait_until_saved()

    def make_frail(self):
        """Before `go_offline` or `drop_socket`. It holds for the context's other pages too."""
        self.page.context.add_init_script(FRAIL_SOCKET)
        self.page.reload()
        return self.wait_until_saved()

    def drop_socket(self, code):
        self.page.evaluate("code => window.dropSocket?.(code)", code)

    def go_offline(self):
        """It lasts through a reload of this tab."""
        self.page.evaluate("sessionStorage.isCutOff = 1")
        self.drop_socket(1006)

    def go_online(self):
        self.page.evaluate("delete sessionStorage.isCutOff")

    def wait_until_saved(self):
        expect(self.page.locator("#connection")).to_have_attribute("data-state", "saved")
        return self

    def wait_for_prompt(self):
        self.wait_until_saved()
        expect(self.page.locator("#console [id^=prompt]")).not_to_be_empty()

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
