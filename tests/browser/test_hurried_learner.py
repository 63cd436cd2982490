"""Two tabs, driven at random: no text is lost, no cancelled statement runs, and the clock never goes back by itself.

`HURRIED_SEEDS=30` tries more seeds.
"""

import itertools
import json
import os
import random
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import Workspace
from tests.support.editor import Editor

MOVES = 30
IDLE_MS = 9 * 60_000
BUSY = "kubectl create cronjob tick --image=busybox --schedule='* * * * *' -- true; kubectl run c --image=busybox false"
# Keeps every time that the clock has shown in this tab, with the server's count of inputs that may turn it back.
WATCH_THE_CLOCK = """addEventListener("DOMContentLoaded", () => {
  let timeline = null;
  const clock = document.getElementById("clock");
  document.getElementById("workspace").addEventListener("signal:clock", ({ detail }) => (timeline = detail.timeline));
  new MutationObserver(() => {
    const seconds = clock.textContent.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
    const shown = JSON.parse(sessionStorage.shown ?? "[]");
    if (timeline !== null && `${shown.at(-1)}` !== `${[timeline, seconds]}`) {
      sessionStorage.shown = JSON.stringify([...shown, [timeline, seconds]]);
    }
  }).observe(clock, { childList: true });
})"""
# From inside the page, so that it comes at that point on any machine.
ENTER_AND_CANCEL = """([text, when]) => new Promise((resolve) => {
  const input = document.getElementById("terminal-input");
  const workspace = document.getElementById("workspace");
  const cancel = () => resolve(document.getElementById("interrupt").click());
  input.value = text;
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  if (when === "at once") cancel();
  else workspace.addEventListener("signal:acknowledged", () => setTimeout(cancel), { once: true });
})"""


class Tab(Workspace):
    is_online = True
    half_typed = ""

    @property
    def is_editing(self):
        return self.page.locator("#editor").is_visible()

    def settle(self):
        """An offline tab is as it is."""
        if self.is_online:
            expect(self.page.locator("#connection")).to_have_attribute("data-state", re.compile("saved"))

    def dismiss_questions(self):
        self.page.evaluate("document.querySelectorAll('dialog[open]').forEach((dialog) => dialog.close('later'))")


class Learner:
    def __init__(self, context, server, seed):
        self.dice, self.server = random.Random(seed), server
        self.tabs = [Tab(context.new_page()).open(f"/{language}/sandbox/") for language in ("en", "ja")]
        for tab in self.tabs:
            tab.page.on("dialog", lambda dialog: dialog.accept())
        self.mark = f"seed{seed}"
        self.tabs[0].run(f"{BUSY} # {self.mark}")
        [(self.attempt_id,)] = self.sql(
            "SELECT attempt_id FROM learn_journalentry WHERE input LIKE ?", f'%{self.mark}"%'
        )
        self.entered, self.cancelled, self.edited = [], [], []
        self.undoable, self.times_gone_back = set(), 0

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.server.data_dir / "playground.sqlite3", timeout=60)) as database, database:
            return database.execute(statement, values).fetchall()

    def new_word(self, words):
        words.append(f"w{len(self.entered) + len(self.cancelled) + len(self.edited)}x")
        return words[-1]

    def move(self):
        tab = self.dice.choice(self.tabs)
        tab.dismiss_questions()
        typing = [self.edit] * 4 if tab.is_editing else [self.enter, self.enter, self.cancel, self.open_editor]
        others = [self.go_back, self.idle, self.drop_socket, self.toggle_network, self.reload]
        self.dice.choice(typing * 2 + others)(tab)
        for each in self.tabs:
            each.settle()

    def enter(self, tab):
        # Undo leaves variables alone, so this one lists what has run.
        word = self.new_word(self.entered)
        tab.enter(f'ran="$ran {word}"; touch {word}')

    def cancel(self, tab):
        when = self.dice.choice(["at once", "while it waits"]) if tab.is_online else "at once"
        waits = "sleep 9; " * 4
        tab.page.evaluate(ENTER_AND_CANCEL, [f'{waits}ran="$ran {self.new_word(self.cancelled)}"', when])

    def open_editor(self, tab):
        tab.enter("vi notes")
        if tab.is_online:
            Editor(tab).wait_until_open()

    def edit(self, tab):
        tab.page.focus("#editor .ace_text-input")
        ending = self.dice.choice(["", ":w<CR>", ":wq<CR>", ":wq<CR>"])
        Editor(tab).type(f"<Esc>o{self.new_word(self.edited)}<Esc>{ending}")

    def go_back(self, tab):
        button = tab.page.locator(self.dice.choice(["#undo-button", "#undo-button", "#redo-button"]))
        if button.count() and button.is_enabled():
            button.dispatch_event("click")
            self.times_gone_back += 1
            self.undoable |= set(self.edited)

    def idle(self, tab):
        self.sql("UPDATE learn_attempt SET anchor_ms = anchor_ms - ? WHERE id = ?", IDLE_MS, self.attempt_id)
        for name in ("history", "console"):
            tab.page.locator(f'[data-tab="{name}"]').dispatch_event("click")

    def drop_socket(self, tab):
        tab.drop_socket(self.dice.choice([1001, 1006, 1012]))

    def toggle_network(self, tab):
        tab.is_online = not tab.is_online
        tab.go_online() if tab.is_online else tab.go_offline()

    def reload(self, tab):
        if has_line := not tab.is_editing:
            tab.input.fill("half typed")
        tab.page.reload()
        if has_line:
            expect(tab.input).to_have_value("half typed")

    def come_to_rest(self):
        """Whatever is unsaved stays so: the editor is ended as another tab's Ctrl-C would."""
        for tab in self.tabs:
            tab.is_online = True
            tab.go_online()
            tab.settle()
        tab.dismiss_questions()
        tab.page.locator("#interrupt").dispatch_event("click")
        for tab in self.tabs:
            expect(tab.page.locator("#editor")).to_be_hidden()
            tab.dismiss_questions()
            Editor(tab).wait_until_on_server()
        tab.enter('echo "ran:$ran."; echo "file: $(cat notes | xargs)."')
        expect(tab.output.locator(".stdout").last).to_contain_text("file: ")
        return tab.output.text_content()


@pytest.mark.parametrize("seed", range(int(os.environ.get("HURRIED_SEEDS", 3))))
def test_nothing_is_lost_or_run_or_turned_back_unasked(sandbox, server, complaints, seed):
    # Two tabs that ask for their first CSRF token at once get different ones. The loser asks again.
    complaints.allow("status of 403.*/unsaved/")
    context = sandbox.make_frail().page.context
    context.add_init_script(WATCH_THE_CLOCK)
    sandbox.page.close()
    learner = Learner(context, server, seed)
    for _ in range(MOVES):
        learner.move()
    screen = learner.come_to_rest()

    ran = re.findall(r"ran:([\w ]*)\.", screen)[-1].split()
    assert len(ran) == len(set(ran))
    assert not set(ran) & set(learner.cancelled)
    assert [word for word in learner.entered + learner.cancelled if f'$ran {word}"' not in screen] == []
    journal = learner.sql("SELECT input, output FROM learn_journalentry WHERE attempt_id = ?", learner.attempt_id)
    explained = " ".join(typed for typed, output in journal if any(it["stream"] == "tip" for it in json.loads(output)))
    assert [word for word in learner.entered if word not in ran and word not in explained] == []

    unsaved = learner.sql("SELECT content FROM unsaved_unsavedtext WHERE attempt_id = ?", learner.attempt_id)
    kept = f"{unsaved} {screen.rpartition('file: ')[2]}"
    saved = " ".join(typed for typed, _ in journal if "editor-save" in typed)
    assert [word for word in learner.edited if not (word in kept or (word in learner.undoable and word in saved))] == []

    for tab in learner.tabs:
        shown = json.loads(tab.page.evaluate("sessionStorage.shown"))
        # A page runs on from its last reading, so the next page may begin a little behind it.
        falls = [(a, b) for a, b in itertools.pairwise(shown) if b[1] < a[1] - IDLE_MS / 4000]
        assert all(a[0] != b[0] for a, b in falls), falls
        assert len(falls) <= learner.times_gone_back, falls
