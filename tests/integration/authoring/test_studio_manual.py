import re
from textwrap import dedent

from playground.web.authoring import benches, drafts, earlier
from tests.support.paths import ROOT

MANUAL = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
SECTION = MANUAL.partition("## In the browser")[2].partition("\n## ")[0]


def test_the_example_in_the_manual_gives_its_goals_and_is_published(author):
    start, solution, goals = (dedent(it).splitlines() for it in re.findall(r"```\w+\n(.*?)\n *```", SECTION, re.DOTALL))
    for stage, commands in {"start": start, "solution": solution}.items():
        author.terminal(stage).type(*commands)
        author.capture(stage)
    assert re.findall(r"::goal \S+ (.*)", author.files["en.md"].decode()) == goals
    author.post("text/", body="Get the shop running.")
    assert "It is published" in author.publish()


def test_the_manual_states_the_limits():
    assert f"{drafts.MOST_EXERCISES} exercises" in SECTION
    assert f"{benches.MOST_INPUTS} inputs" in SECTION
    assert f"last {earlier.MOST_EARLIER} copies" in SECTION
