import base64
import random
import uuid

import pytest
from asgiref.sync import async_to_sync
from django.db import connection

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.worker import WorkerDied, WorkerTimedOut
from playground.host.output import Chunk
from playground.sandbox.sandbox import Sandbox
from playground.web.learn.models import Attempt, stored_lesson
from playground.web.learn.service.peeking import peek
from playground.web.learn.stored import controls, history, journal, parts, storage
from tests.support.attempts import apply, begin, run
from tests.support.course import LESSONS, changed

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes")]
LESSON = LESSONS["annotations"]


def cluster_at(attempt, version):
    return Sandbox.load(parts.parts_at(attempt.id, version)).cluster


def test_a_read_rewrites_neither_cluster_nor_files():
    attempt = begin()
    after = run(attempt, "kubectl get pods -A").after
    assert [part.name for part in attempt.part_set.filter(since_version=after.version)] == ["shell"]
    assert attempt.part_set.count() == 5
    assert not attempt.earlierstate_set.exists()


def test_the_journal_holds_input_and_output_and_writes_name_their_cause():
    attempt = begin()
    done = run(attempt, "kubectl create deployment web --image=nginx")
    entry = attempt.journal.get()
    assert entry.input == {"type": "line", "text": "kubectl create deployment web --image=nginx", "is_typed": False}
    assert Chunk(**entry.output[-1]) == Chunk("stdout", "deployment.apps/web created\n")
    writes = {write.revision: write for write in cluster_at(attempt, done.after.version).store.writes}
    write, chain = next(w for w in writes.values() if w.kind == "Pod" and w.key.startswith("default/")), []
    while write:
        chain.append(write)
        write = writes.get(write.cause)
    assert [write.kind for write in chain] == ["Pod", "ReplicaSet", "Deployment"]
    assert chain[-1].cause == entry.command_id


def test_the_states_before_the_last_changes_are_kept_and_no_others(monkeypatch):
    monkeypatch.setattr(parts, "EARLIER_STATES_KEPT", 3)
    attempt = begin()
    for number in range(6):
        run(attempt, f"kubectl label node node01 round={number} --overwrite")
        run(attempt, "kubectl get nodes")
    states = attempt.earlierstate_set.order_by("version")
    nodes = [cluster_at(attempt, state.version).api.get("Node", "", "node01") for state in states]
    assert [node["metadata"]["labels"]["round"] for node in nodes] == ["2", "3", "4"]


def stored_bytes():
    with connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            return cursor.execute("SELECT pg_database_size(current_database())").fetchone()[0]
        names = "page_count", "freelist_count", "page_size"
        pages, free, size = (cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in names)
        return (pages - free) * size


def test_fifty_small_changes_to_a_large_sandbox_add_little_to_the_database():
    attempt = begin()
    content = base64.b64encode(random.Random(0).randbytes(400_000))
    run(attempt, "kubectl taint nodes controlplane node-role.kubernetes.io/control-plane-")
    run(attempt, "kubectl create deployment web --image=nginx --replicas=300; sleep 10")
    apply(attempt, "upload", name="large", content=content)
    before = stored_bytes()
    changes = ["kubectl label deployment web round={} --overwrite", "echo {} >> large", "kubectl run p{} --image=nginx"]
    for number in range(50):
        done = run(attempt, changes[number % 3].format(number))
        assert done.change
    assert stored_bytes() - before < 1_000_000
    sandbox = Sandbox.load(parts.parts_at(attempt.id, done.after.version))
    assert len(sandbox.cluster.api.list("Pod", "default")) == 316
    assert sandbox.read_file("large")[400_000:].split() == [str(number).encode() for number in range(1, 50, 3)]


def test_rows_that_no_state_needs_are_freed_and_a_part_is_whole_or_missing(monkeypatch):
    monkeypatch.setattr(parts, "EARLIER_STATES_KEPT", 3)
    attempt, versions = begin(), {}
    for number in range(100):
        versions[run(attempt, f"echo {number} > f").after.version] = number
    assert attempt.part_set.filter(name="files").count() < 70
    found = {version: parts.parts_at(attempt.id, version) for version in versions}
    whole = {version: each for version, each in found.items() if len(each) == 4}
    assert 4 <= len(whole) < 70
    assert all(int(Sandbox.load(each).read_file("f")) == versions[version] for version, each in whole.items())


def test_a_save_on_a_stale_version_is_refused():
    attempt = begin()
    run(attempt, "true")
    stale = storage.CommandRecord("late", {}, [], 0, attempt.clock_ms, attempt.clock_ms, uuid.uuid4())
    with pytest.raises(storage.StaleAttempt):
        storage.save(attempt, stale)


@pytest.mark.parametrize(("error", "words"), [(WorkerTimedOut, "for 5 seconds"), (WorkerDied, "512 MiB")])
def test_a_command_that_ends_its_worker_is_told_why_and_changes_nothing(monkeypatch, error, words):
    attempt, real_run = begin(), tasks.run

    def run_and_die(*arguments):
        real_run(*arguments)
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(tasks, "run", run_and_die)
        tip = run(attempt, "kubectl create namespace during").entry.output[-1]
        assert words in tip["text"] % tip["values"]
    assert "NotFound" in run(attempt, "kubectl get namespace during").entry.output[-1]["text"]


def test_an_attempt_keeps_its_lesson_version_until_a_reset():
    edited = changed(LESSON, minutes=99)
    attempt = begin(LESSON)
    assert stored_lesson(begin(edited, attempt.learner_id).lesson_version_id).minutes == LESSON.minutes
    assert stored_lesson(begin(edited, attempt.learner_id, afresh=True).lesson_version_id).minutes == 99


def test_reading_on_does_not_finish_a_step_with_goals():
    attempt = begin(LESSON)
    for step in LESSON.steps:
        apply(attempt, "turn", step="", read=step.id)
    attempt.refresh_from_db()
    assert set(attempt.finished_steps) == {step.id for step in LESSON.steps if not step.goals}
    assert attempt.completed_at is None


def test_ctrl_c_takes_back_a_step_that_only_the_rest_of_the_command_finished():
    attempt = begin(LESSONS["taints-and-tolerations"])
    done = run(attempt, "sleep 60; kubectl taint node node01 app=fronend:NoSchedule")
    assert done.after.finished_steps
    apply(attempt, "interrupt", playing={"id": done.entry.command_id})
    attempt.refresh_from_db()
    assert attempt.finished_steps == {}


def undo(attempt, **fields):
    apply(attempt, "undo", **fields)
    attempt.refresh_from_db()


def test_undo_steps_back_through_changes_and_skips_reads():
    attempt = begin()
    for text in ["kubectl create ns one", "kubectl get ns", "echo x > note", "node stop node01", "kubectl get nodes"]:
        run(attempt, text)
    labels = ["node stop node01", "echo x > note", "kubectl create ns one"]
    assert [change.label for change in history.history_of(attempt).changes] == labels
    undo(attempt)
    assert cluster_at(attempt, attempt.version).kubelet.faults_of("node01") == []
    undo(attempt)
    assert run(attempt, "ls; kubectl get ns one -o name").entry.output[-1]["text"] == "namespace/one\n"
    assert [change.label for change in history.history_of(attempt).changes] == labels[-1:]


def test_a_resent_undo_steps_back_once():
    attempt = begin()
    run(attempt, "touch one")
    run(attempt, "touch two")
    for _ in range(2):
        undo(attempt, id="the-same-id")
    assert run(attempt, "ls").entry.output[-1]["text"] == "one\n"


@pytest.mark.parametrize(
    "then",
    [
        "kubectl get pods -A -w | cat > seen",
        "kubectl run box -it --image=busybox -- sh",
    ],
)
def test_undo_leaves_a_usable_shell(then):
    attempt = begin()
    first = run(attempt, "mkdir folder; cd folder")
    run(attempt, then)
    undo(attempt, before=first.entry.command_id)
    assert run(attempt, "touch new; ls").entry.output[-1]["text"] == "new\n"


@pytest.mark.parametrize("slug", ["annotations", "since-removed"], ids=["once a challenge", "removed"])
def test_pages_open_though_an_attempts_lesson_has_changed(client, slug):
    challenge = next(lesson for lesson in LESSONS.values() if lesson.challenge)
    client.get("/en/")
    begin(changed(challenge, slug=slug), uuid.UUID(client.session["learner_id"]))
    assert [client.get(path).status_code for path in ("/en/", "/en/lessons/annotations/")] == [200, 200]


def test_a_command_from_before_a_reset_does_not_run_after_it():
    attempt = begin()
    done = run(attempt, "touch early")
    begin(None, attempt.learner_id, afresh=True)
    assert run(attempt, "touch early", id=done.entry.command_id) is None
    assert run(attempt, "ls early").entry.status != 0


def test_nul_is_stored_as_a_replacement_character():
    attempt = begin()
    run(attempt, "echo a\0b > note")
    assert attempt.journal.get().input["text"] == "echo a\ufffdb > note"


def test_only_the_newest_large_entries_are_kept_whole(monkeypatch):
    monkeypatch.setattr(journal, "LARGE_ENTRIES_KEPT", 2)
    attempt = begin()
    for text in ["echo small", "seq 5000", "seq 5001", "seq 5002"]:
        run(attempt, text)
    kept = [entry.input.get("text") for entry in attempt.journal.order_by("version")]
    assert kept == ["echo small", None, "seq 5001", "seq 5002"]


def test_an_onlooker_sees_earlier_states_and_changes_nothing():
    attempt = begin()
    done = run(attempt, "kubectl create namespace seen")
    controls.rest(attempt.id)
    stored = list(Attempt.objects.values())
    now = async_to_sync(peek)(Attempt.objects.get(), messages.Focus())
    earlier = async_to_sync(peek)(done.after, messages.Focus(), version=done.before.version)
    assert set(now.diagram.namespaces) - set(earlier.diagram.namespaces) == {"seen"}
    assert list(Attempt.objects.values()) == stored


def test_a_row_reads_and_writes_as_through_the_orm():
    attempt = run(begin(LESSON), "kubectl get nothing").after
    fields = [field.attname for field in Attempt._meta.concrete_fields]
    by_sql, by_orm = storage.read(attempt.id), Attempt.objects.get()
    for name in fields:
        assert getattr(attempt, name) == getattr(by_sql, name) == getattr(by_orm, name)
    assert "nothing" in by_orm.last_error
