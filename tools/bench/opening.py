"""A first visit to a lesson: what it transfers in Chromium, and 200 such visits at once."""

import asyncio
import shutil
import time
from contextlib import AsyncExitStack
from itertools import cycle, islice
from urllib.parse import urlsplit

from playwright.async_api import async_playwright

from tools.bench import script
from tools.bench.client import Page
from tools.bench.report import duration, say
from tools.serving import serving

VISITORS = 200


async def opening() -> None:
    paths = [script.path_of(lesson) for lesson in script.lessons().values()]
    with serving() as server:
        visits = [await _first_visit(server.url + path) for path in (paths[0], paths[-1].replace("/en/", "/ru/"))]
    size, addresses = max(visits)
    strangers = [address for address in addresses if urlsplit(address).netloc != urlsplit(server.url).netloc]
    figure = f"{size / 1000:.0f} KB in {len(addresses)} requests and the socket, {len(strangers)} to other hosts"
    say("A lesson page, first visit", figure, size < 150_000 and not strangers)

    assets = [path for address in addresses if (path := urlsplit(address).path).startswith("/static/")]
    with serving() as server:
        async with AsyncExitStack() as stack:
            pages = [
                await stack.enter_async_context(Page(server.url, path=it)) for it in islice(cycle(paths), VISITORS)
            ]
            started = time.perf_counter()
            await asyncio.gather(*(page.open(assets) for page in pages))
            seconds = time.perf_counter() - started
    what = f"{VISITORS} first visits at once, with {len(assets)} static files each"
    say(what, f"the last prompt after {duration(seconds)}", seconds <= 5)


async def _first_visit(address: str) -> tuple[int, list[str]]:
    sizes: list[int] = []
    addresses: list[str] = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        network = await page.context.new_cdp_session(page)
        await network.send("Network.enable")
        network.on("Network.requestWillBeSent", lambda event: addresses.append(event["request"]["url"]))
        network.on("Network.loadingFinished", lambda event: sizes.append(int(event["encodedDataLength"])))
        network.on(
            "Network.webSocketFrameReceived", lambda it: sizes.append(len(it["response"]["payloadData"].encode()))
        )
        await page.goto(address, wait_until="networkidle")
        await page.wait_for_selector("[data-node]")
    return sum(sizes), addresses
