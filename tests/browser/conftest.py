import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, PATIENCE_MS, Workspace, launch
from tests.support.complaints import UNREACHABLE, Complaints


# Playwright keeps an event loop running, under which Django refuses the database, so it ends with this folder.
@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def complaints(browser, monkeypatch, request):
    """A dialog, a console error or a script error, on any page of the test, fails it unless the test expects it."""
    complaints, new_context = Complaints(), browser.new_context
    if "own_server" in request.fixturenames:
        complaints.allow(UNREACHABLE)

    def watched_context(**options):
        context = new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        complaints.watch(context)
        return context

    monkeypatch.setattr(browser, "new_context", watched_context)
    yield complaints
    assert complaints.unexpected() == []


@pytest.fixture
def new_page(browser, server):
    """A blank page in a new browser session, with a `Visitor`'s cookies or none. The server's log must stay empty."""
    contexts = []

    def new_page(visitor=None, at=server, **options):
        options.setdefault("viewport", {"width": 1440, "height": 900})
        context = browser.new_context(base_url=at.url, **options)
        contexts.append(context)
        if visitor:
            context.add_cookies(visitor.browser_cookies)
        return context.new_page()

    known = len(server.log)
    yield new_page
    for context in contexts:
        context.close()
    assert server.log[known:] == ""


@pytest.fixture
def visit(new_page):
    """Opens a workspace in a new browser session."""
    return lambda path="/en/sandbox/", **options: Workspace(new_page(**options)).open(path)


@pytest.fixture
def sandbox(visit):
    return visit()
