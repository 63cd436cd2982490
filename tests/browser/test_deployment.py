"""What a browser makes of the content security policy, a proxy, and faults."""

from contextlib import ExitStack

from playwright.sync_api import expect

from tests.support import manual
from tests.support.complaints import UNREACHABLE
from tests.support.services import Postgres, Redis

LESSON = "/ru/lessons/taints-and-tolerations/"
TRANSFERRED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .map((entry) => [entry.name, entry.transferSize])"""


def test_the_policy_blocks_inline_scripts_and_styles(sandbox, complaints):
    markup = '<img id="planted" src="/static/icon.svg" onload="window.ran = 1" style="width: 77px">'
    with sandbox.page.expect_console_message(lambda message: "script-src" in message.text):
        sandbox.page.evaluate("(markup) => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    expect(sandbox.page.locator("#planted")).not_to_have_css("width", "77px")
    assert sandbox.page.evaluate("window.ran") is None
    assert len(complaints.unexpected()) == 2
    complaints.allow("Content Security Policy")


def test_the_editor_is_styled_under_the_policy(sandbox):
    sandbox.enter("vi pod.yaml")
    expect(sandbox.page.locator(".ace_gutter")).to_have_css("position", "absolute")
    expect(sandbox.page.locator(".ace_gutter")).to_have_css("background-color", "rgb(37, 40, 44)")


def test_a_first_visit_is_light_and_a_second_fetches_only_the_page(visit, server):
    workspace = visit(LESSON)
    sizes = dict(workspace.page.evaluate(TRANSFERRED))
    assert all(name.startswith(f"{server.url}/") for name in sizes)
    assert 20_000 < sum(sizes.values()) < 100_000
    workspace.open(LESSON)
    assert [name for name, size in workspace.page.evaluate(TRANSFERRED) if size] == [server.url + LESSON]


def test_a_lesson_works_behind_the_manuals_proxy(visit, tmp_path, complaints):
    complaints.allow(UNREACHABLE)
    with manual.behind_nginx(tmp_path) as nginx:
        workspace = visit(LESSON, at=nginx, ignore_https_errors=True)
        workspace.run("kubectl run before --image=nginx")
        nginx.stop()
        expect(workspace.page.locator("#connection")).to_have_attribute("data-state", "connecting")
        workspace.enter("kubectl run during --image=nginx")
        nginx.start()
        workspace.shows("pod/during created")
        expect(workspace.page.locator("[data-pod]")).to_have_count(2)
        workspace.page.close()  # It would get a 502, between the server's end and nginx's.


def test_a_page_rides_out_a_restart_of_postgresql_and_redis(visit, own_server, complaints):
    complaints.allow("status of 503")
    with Postgres() as postgres, Redis() as redis, ExitStack() as stack:
        stack.callback(own_server.stop)
        workspace = visit(at=own_server.start(DATABASE_URL=postgres.url(), REDIS_URL=redis.url()))
        workspace.run("echo before >> log")
        postgres.stop()
        redis.stop()
        workspace.enter("echo during >> log")
        expect(workspace.page.locator("#notice")).to_contain_text("cannot reach its database")
        other = workspace.page.context.new_page()
        assert other.goto("/en/").status == 503
        expect(other.locator("main")).to_contain_text("Your work so far is safe")
        postgres.start()
        redis.start()
        workspace.wait_for_prompt()
        expect(workspace.page.locator("#notice")).to_be_hidden()
        workspace.run("echo log: $(cat log).")
        workspace.shows("log: before during.")
