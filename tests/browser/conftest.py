import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, Workspace, launch


# Playwright keeps an event loop running, under which Django refuses the database, so it ends with each module.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def policy_violations(browser, monkeypatch):
    """Whatever the content security policy blocks, on any page of the test, fails it."""
    violations, new_context = [], browser.new_context

    def note(message):
        if "Content Security Policy" in message.text:
            violations.append(message.text)

    def watched_context(**options):
        context = new_context(**options)
        context.on("console", note)
        return context

    monkeypatch.setattr(browser, "new_context", watched_context)
    yield violations
    assert violations == []


@pytest.fixture
def visit(browser, server):
    """Opens a workspace in a new browser session. Script errors and the server's tracebacks fail the test."""
    contexts, errors = [], []

    def visit(path="/en/sandbox/", at=server, **options):
        options.setdefault("viewport", {"width": 1440, "height": 900})
        context = browser.new_context(base_url=at.url, **options)
        context.on("weberror", lambda error: errors.append(error.error))
        contexts.append(context)
        return Workspace(context.new_page()).open(path)

    known = len(server.log)
    yield visit
    for context in contexts:
        context.close()
    assert errors == []
    assert server.log[known:] == ""


@pytest.fixture
def sandbox(visit):
    return visit()
