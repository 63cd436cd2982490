"""The largest cluster, in Chromium."""

import shutil
import time

from playwright.async_api import async_playwright

from tools.bench.alone import NODES
from tools.bench.report import duration, say
from tools.serving import serving

# With the system's own, that is as many as a sandbox may have.
REPLICAS = 890
WATCH = """() => {
  window.longest = 0;
  const note = (list) => (longest = Math.max(longest, ...list.getEntries().map((entry) => entry.duration)));
  new PerformanceObserver(note).observe({ type: "longtask" });
}"""


async def diagram() -> None:
    commands = [
        "; ".join(f"node add {name}" for name in NODES[3:]),
        f"kubectl create deployment web --image=nginx --replicas={REPLICAS} && kubectl rollout status deployment web",
    ]
    with serving() as server:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": 1440, "height": 900})
            await page.goto(f"{server.url}/en/sandbox/")
            await page.evaluate(WATCH)
            for command in commands:
                await page.fill("#terminal-input", command)
                await page.press("#terminal-input", "Enter")
            await page.wait_for_selector("#terminal-output :text('successfully rolled out')")
            started = time.perf_counter()
            await page.locator("[data-pod]").first.dispatch_event("click")
            await page.wait_for_selector("#inspector .card")
            clicked, longest_ms = time.perf_counter() - started, await page.evaluate("longest")
    figure = f"the browser's longest task {longest_ms:.0f} ms, a click to the inspector {duration(clicked)}"
    say(f"The diagram with {len(NODES)} nodes and {REPLICAS} pods of one's own", figure)
