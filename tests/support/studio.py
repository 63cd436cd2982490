"""An instructor in the studio, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import Workspace

START = "kubectl create deployment web --image=nginx:1.27"
SOLUTION = "kubectl scale deployment web --replicas=3"
HINT = "There is a `kubectl scale` command."


class Studio(Workspace):
    """For a page whose browser is signed in as an instructor. It works in any language of the site."""

    def create(self, title, language="en"):
        self.page.goto(f"/{language}/teach/exercises/")
        self.page.locator("#id_title").fill(title)
        self.page.locator('[name="action"][value="new"]').click()
        self.wait_for_prompt()
        self.slug = self.page.url.split("/")[-3]
        return self

    def capture(self, *commands):
        for command in commands:
            self.run(command)
        with self.page.expect_navigation():
            self.page.locator('[value="capture"]').click()
        self.wait_for_prompt()

    def go_on(self):
        with self.page.expect_navigation():
            self.page.locator(":is(.onward, .saving) :is(a, button)").last.click()

    def write(self, **fields):
        for name, text in fields.items():
            self.page.locator(f'#autosaved [name="{name}"]').fill(text)
        expect(self.page.locator("#save-state")).to_contain_text("✓")

    def publish(self):
        self.page.locator(".sheet form button.primary").click()
        expect(self.page.locator(".sheet .notice.success")).to_be_visible()


def author_and_publish(page, title="Three replicas"):
    """An exercise of one task with one hint, which `SOLUTION` solves. Returns its slug."""
    studio = Studio(page).create(title)
    studio.capture(START)
    studio.go_on()
    studio.capture(SOLUTION)
    studio.go_on()
    studio.go_on()
    studio.write(body="Run **three** replicas of `web`.", hints=HINT)
    studio.go_on()
    studio.publish()
    return studio.slug
