"""Several terminals, as a page sees them over its socket."""

import re
from collections import defaultdict

import pytest

from tests.support.tabs import new_sandbox

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes")]

_SWAP = re.compile(r'<div hx-swap-oob="(\w+):#([\w-]+)">')
WEB = "kubectl create deployment web --image=nginx"


def held(page):
    """The HTML that each element has by now."""
    elements, owners = defaultdict(str), {}
    _, *swaps = _SWAP.split(page.html)
    for how, element, html in zip(swaps[::3], swaps[1::3], swaps[2::3], strict=True):
        owners |= dict.fromkeys(re.findall(r'<div id="(entry-\d+)"', html), element)
        elements[owners.get(element, element)] = (
            html if how == "innerHTML" else elements[owners.get(element, element)] + html
        )
    return elements


def listed(page):
    return {terminal["id"]: terminal for terminal in page.all("terminals")[-1]["terminals"]}


async def with_two(sandbox):
    page = await sandbox.open()
    return page, (await page.send("open-terminal")).id


async def test_a_watch_shows_a_rollout_while_the_other_terminal_plays_its_wait():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="kubectl get pods -w")
        await page.send("line", text=f"{WEB}; sleep 600", terminal=second)
        await page.until(lambda: "Running" in held(page)["watch"])
        assert page.all("playing")[-1]["terminal"] == second
        assert "deployment.apps/web created" in held(page)["entries-2"]
        assert "created" not in held(page)["entries"]
        assert listed(page)[""]["label"] == "kubectl get pods -w"


async def test_each_scrollback_comes_back_whatever_another_has_cleared():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="echo first")
        for text in ("echo gone", "clear", "echo second"):
            await page.send("line", text=text, terminal=second)
        again = await sandbox.open()
        for each in (page, again):
            words = [re.findall(r"echo (\w+)", held(each)[name]) for name in ("entries", "entries-2")]
            assert words == [["first"], ["second"]]
        assert again.all("history")[-1] == {"terminal": second, "added": ["echo gone", "clear", "echo second"]}


async def test_a_new_terminal_shows_nothing_of_the_one_that_had_its_number():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="echo old", terminal=second)
        await page.send("close-terminal", terminal=second)
        third = (await page.send("open-terminal")).id
        await page.send("line", text="touch late", terminal=second)
        for each in (page, await sandbox.open()):
            assert {key: it["number"] for key, it in listed(each).items()} == {"": 1, third: 2}
            assert "echo old" not in held(each)["entries-2"]
            assert re.search("touch late.*has been closed", held(each)["entries"])
        assert await page.run("ls") == ""


async def test_ctrl_c_in_one_terminal_leaves_the_wait_of_another_whole():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="kubectl get nodes -w", terminal=second)
        await page.send("line", text="sleep 30; echo whole")
        page.post("line", text="echo behind")
        await page.send("interrupt", terminal=second)
        await page.until(lambda: listed(page)[second]["is_idle"])
        assert re.search("whole\n.*behind\n", held(page)["entries"], re.DOTALL)
        assert "^C" not in held(page)["entries"]


@pytest.mark.usefixtures("endless_waits")
async def test_ctrl_c_cancels_only_the_lines_of_its_own_terminal():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="sleep 600", terminal=second)
        page.post("line", text="touch cancelled", terminal=second)
        page.post("line", text="touch kept")
        await page.send("interrupt", terminal=second, playing=page.playing)
        assert await page.run("ls") == "kept\n"
        assert re.search("touch cancelled.*did not run", held(page)["entries-2"])


async def test_undo_ends_every_watch_with_its_output_kept_and_leads_every_shell_out_of_a_folder_that_goes():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        third = (await page.send("open-terminal")).id
        await page.send("line", text="kubectl get configmaps -w", terminal=second)
        await page.send("line", text="mkdir made; kubectl create configmap seen")
        await page.send("line", text="cd made", terminal=third)
        await page.send("undo", terminal=third)
        assert re.search(r"seen .*\^C.*the clock went back", held(page)["entries-2"], re.DOTALL)
        assert "as they were before" in held(page)["entries-3"]
        assert held(page)["prompt-3"].startswith("~ $")
        await page.send("redo")
        assert await page.run("kubectl get configmap seen -o name") == "configmap/seen\n"
        assert len(listed(page)) == 3


async def test_a_change_is_named_by_its_own_terminals_command():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="vi note", terminal=second)
        await page.send("line", text="echo other")
        await page.send("editor-save", text="a", close=True, terminal=second)
        assert "Undo: vi note" in held(page)["undo"]


async def test_tab_and_preview_use_the_shell_of_their_terminal():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("line", text="mkdir sub; cd sub; touch inner; N=3", terminal=second)
        page.post("complete", line="cat in", terminal=second)
        page.post("preview", text=f"{WEB} --replicas=$N", terminal=second)
        await page.shows("Pods created: 3")
        assert page.all("completion")[-1]["candidates"] == ["inner "]


@pytest.mark.usefixtures("quick_waits")
async def test_a_job_that_ends_by_itself_gives_its_own_terminal_the_prompt_back():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.run("kubectl run web --image=nginx; sleep 5")
        await page.send("line", text="kubectl logs -f web; echo ended", terminal=second)
        await page.run("kubectl delete pod web")
        await page.until(lambda: listed(page)[second]["is_idle"])
        assert "ended\n" in held(page)["entries-2"]


async def test_reset_leaves_one_terminal():
    async with new_sandbox() as sandbox:
        page, second = await with_two(sandbox)
        await page.send("reset", terminal=second)
        assert list(listed(page)) == [""]
