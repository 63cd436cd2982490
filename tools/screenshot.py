"""`make screenshot`: take the README's picture from a running playground."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tools.serving import serving

PICTURE = Path(__file__).parent.parent / "docs" / "screenshot.png"
COMMANDS = [
    "kubectl create deployment web --image=nginx --replicas=2",
    "kubectl taint nodes node01 app=fronend:NoSchedule",
    "kubectl create -f my-pod.yml; sleep 2",
    "kubectl get pods",
    "kubectl get pdos",
]


def take(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{address}/en/lessons/taints-and-tolerations/")
        page.click("#next")
        page.click("#to-pending")
        for command in COMMANDS:
            page.fill("#terminal-input", command)
            page.press("#terminal-input", "Enter")
        expect(page.locator("#terminal-output")).to_contain_text('"pdos"', timeout=30_000)
        page.click('[data-pod="frontend"]')
        expect(page.locator("#inspector [data-preview]").first).to_be_visible()
        page.screenshot(animations="disabled", path=PICTURE)


def main() -> None:
    with serving() as server:
        take(server.url)


if __name__ == "__main__":
    main()
