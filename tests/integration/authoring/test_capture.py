import codecs
import json
import re
import shlex

import pytest

from playground.host.users import HOME
from playground.web.authoring import benches
from playground.web.learn.models import Attempt
from tests.support.attempts import apply
from tests.support.author import Terminal

WEB = "kubectl create deployment web --image=nginx"
POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: one\nspec:\n  containers:\n  - name: one\n    image: nginx\n"


def captured(author, stage="start"):
    """The commands of a capture that its replay has proved."""
    page = author.capture(stage)
    assert re.findall(r'<[^>]*class="[^"]*notice (?:warning|error)(?![^>]*hidden).{0,400}', page, re.DOTALL) == []
    return author.spec.cluster.setup if stage == "start" else author.spec.steps[0].solution


def pod_names(terminal):
    return terminal.type("kubectl get pods -o jsonpath='{.items[*].metadata.name}'").output.split()


def test_typos_and_commands_that_only_read_are_left_out(author):
    author.terminal().type("kubctl get pods", "kubectl create deploy", WEB, WEB, "ls", "kubectl get all | head", "help")
    assert captured(author) == [WEB]


def test_only_the_statements_of_a_line_that_changed_something_are_kept(author):
    author.terminal().type(f"kubectl get nodes; {WEB} && kubectl gte pods && kubectl run never --image=nginx")
    assert captured(author) == [WEB]


def test_a_heredoc_typed_line_by_line_is_one_command(author):
    command = f"kubectl apply -f - <<EOF\n{POD}EOF"
    author.terminal().type("kubectl run \\").send(type="interrupt").type(*command.split("\n"))
    assert captured(author) == [command]


def test_variables_and_loops_are_kept_and_the_learner_starts_at_home(author):
    loop = "for n in 1 2; do\nkubectl run pod$n --image=$image\ndone"
    author.terminal().type("image=nginx", "cd /tmp", *loop.split("\n"))
    assert captured(author) == ["image=nginx", "cd /tmp", loop, "cd"]


def test_a_failed_command_is_kept_only_if_its_effect_lasts(author):
    terminal = author.terminal().type("kubectl cordon node02", "kubectl run one --image=nginx", "sleep 2")
    terminal.type("kubectl drain node01", "kubectl drain node01 --ignore-daemonsets --force")
    terminal.type("kubectl label node node02 nosuch disk=ssd")
    assert captured(author)[-2:] == [
        "kubectl drain node01 --ignore-daemonsets --force",
        "kubectl label node node02 nosuch disk=ssd || true",
    ]
    assert "kubectl drain node01 || true" not in author.spec.cluster.setup


def test_files_written_with_vi_or_uploaded_become_starting_files_that_the_text_shows(author):
    terminal = author.terminal().type("mkdir app; cd app", "vi one.yaml && kubectl apply -f one.yaml").save(POD)
    terminal.upload("メモ.txt", codecs.BOM_UTF8 + "заметка\r\n".encode())
    assert captured(author) == ["cd app", "kubectl apply -f one.yaml", "cd"]
    assert author.spec.files == {"app/one.yaml": POD, "app/メモ.txt": "заметка\n"}
    assert "<code>app/one.yaml</code>" in author.get("text/")


def test_a_file_that_is_applied_and_then_changed_is_written_twice(author):
    terminal = author.terminal().type("vi one.yaml").save(POD).type("kubectl apply -f one.yaml", "vi one.yaml")
    terminal.change("one", "two")
    first, _, second = captured(author)
    assert first == f"cat > one.yaml <<'EOF'\n{POD}EOF"
    assert "name: two" in second


@pytest.mark.parametrize("command", ["mkdir work", "echo a > /tmp/a", "echo ls > run.sh; chmod +x run.sh"])
def test_what_no_starting_file_can_stand_for_stays_a_command(author, command):
    author.terminal().type(command)
    assert captured(author) == command.split("; ")


def test_a_starting_file_can_be_changed_and_removed_later(author):
    author.terminal().type("echo a > a.txt", "echo b > b.txt")
    captured(author)
    author.terminal().type("rm a.txt", "echo c >> b.txt")
    assert captured(author) == []
    assert author.spec.files == {"b.txt": "b\nc\n"}
    assert b"a.txt" not in author.files["en.md"]


def test_a_solution_writes_its_files_by_commands(author):
    text = f"{POD}# $HOME `x` 'y'\n"
    author.terminal("solution").type("vi one.yaml").send(type="editor-save", text="kind:", close=False).save(text)
    author.terminal("solution").type("kubectl apply -f one.yaml")
    assert captured(author, "solution") == [f"cat > one.yaml <<'EOF'\n{text}EOF", "kubectl apply -f one.yaml"]


def test_kubectl_edit_becomes_a_patch(author):
    author.mend("start", "kubectl create ns shop", f"{WEB} -n shop --dry-run=client -o yaml | kubectl apply -f -")
    terminal = author.terminal("solution").type("kubectl edit deploy web -n shop").send(type="editor-close")
    terminal.type("kubectl edit deploy web -n shop").change("  replicas: 1\n  rev", "  replicas: -1\n  rev")
    terminal.change("replicas: -1", "replicas: 2")
    (command,) = captured(author, "solution")
    *words, patch = shlex.split(command)
    assert words == ["kubectl", "patch", "deployment", "web", "-n", "shop", "-p"]
    assert json.loads(patch) == {"spec": {"replicas": 2}}


def test_the_copy_that_a_refused_edit_leaves_is_kept_once_it_is_used(author):
    author.mend("start", "kubectl run one --image=nginx")
    terminal = author.terminal("solution").type("kubectl edit pod one")
    terminal.change("restartPolicy: Always", "restartPolicy: Never")
    copy = terminal.view.terminal().editor.name
    terminal.send(type="editor-close").type(f"kubectl replace --force -f {copy}")
    writing, replacing = captured(author, "solution")
    assert writing.startswith(f"cat > {copy} ")
    assert replacing == f"kubectl replace --force -f {copy}"


def test_what_was_undone_is_left_out_but_for_the_shell(author):
    terminal = author.terminal().type("kubectl run one --image=nginx", "kubectl create ns oops", "name=web").undo()
    terminal.undo().type("kubectl create deployment $name --image=nginx")
    assert captured(author) == ["name=web", "kubectl create deployment $name --image=nginx"]


def test_what_was_redone_is_kept_however_often_the_author_goes_back_and_forth(author):
    terminal = author.terminal().type("kubectl create ns one", "kubectl create ns two").undo().undo()
    terminal.go_back(type="redo").go_back(type="redo").undo().type("kubectl create ns oops").undo()
    terminal.type("kubectl create ns three").undo().go_back(type="redo")
    assert captured(author) == ["kubectl create ns one", "kubectl create ns three"]


def test_restarting_the_step_leaves_out_what_came_before_unless_it_is_undone(author):
    terminal = author.terminal("solution").type("kubectl get pods", "kubectl create ns one").wait(60)
    terminal.go_back(type="restart", step="bench").type(WEB).wait(5)
    terminal.type(f"kubectl label pod {pod_names(terminal)[0]} a=b")
    created, labelled = captured(author, "solution")
    assert (created, "$(kubectl get pods" in labelled) == (WEB, True)
    terminal.go_back(type="restart", step="bench").undo()
    assert captured(author, "solution") == [created, labelled]


def test_recalled_commands_are_captured_as_they_ran(author):
    terminal = author.terminal()
    for line in ("kubectl create ns shop", "kubectl label ns !$ a=b", "echo x >> x.log", "!!"):
        terminal.send(type="line", text=line, is_typed=True)
    assert captured(author) == ["kubectl create ns shop", "kubectl label ns shop a=b"]
    assert author.spec.files == {"x.log": "x\nx\n"}


def test_files_saved_under_another_name_or_uploaded_to_a_folder_are_captured_and_refused_ones_are_not(author):
    terminal = author.terminal("solution").type(WEB, "mkdir in", "vi a.txt").save("b\n", close=False, path="b.txt")
    terminal.save("refused\n", close=False, path="b.txt").save("a\n")
    terminal.upload("c.txt", b"c\n", folder=f"{HOME}/in").upload("a.txt", b"refused\n")
    terminal.type("kubectl edit deployment web").save("kept\n", close=False, path="/tmp/d.txt").send(
        type="editor-close"
    )
    files = {"b.txt": "b", "a.txt": "a", "in/c.txt": "c", "/tmp/d.txt": "kept"}
    assert captured(author, "solution")[2:] == [f"cat > {name} <<'EOF'\n{text}\nEOF" for name, text in files.items()]


def test_a_file_s_name_may_have_a_joiner(author):
    author.terminal("solution").type(WEB).upload("می\u200cخواهم.txt", b"a\n")
    assert captured(author, "solution")[1].startswith("cat > 'می\u200cخواهم.txt' ")


def test_a_generated_name_that_is_typed_into_a_file_is_graded_by_each_learner_s_own(author):
    author.mend("start", WEB)
    terminal = author.terminal("solution")
    (name,) = pod_names(terminal)
    terminal.type("vi answer.txt").save(f"$1 {name}\n")
    assert name not in captured(author, "solution")[0]
    author.post("try/")
    learner = Terminal(Attempt.objects.get(slug=f"{author.slug}_trial"))
    assert not learner.type(f"echo '$1 {name}' > answer.txt").view.progress.finished
    assert learner.type(f"echo '$1 {pod_names(learner)[0]}' > answer.txt").view.progress.finished


def test_reset_starts_the_capture_over(author):
    author.terminal().type("kubectl run one --image=nginx")
    author.post("start/", action="reset")
    author.terminal().type(WEB)
    assert captured(author) == [WEB]


def test_nodes_and_the_time_that_their_faults_need_are_captured(author):
    author.terminal().type("node add node03").send(type="aside", text="node stop node01").wait(120)
    added, stopped, waited = captured(author)
    assert (added, stopped) == ("node add node03", "node stop node01")
    assert waited.startswith("sleep ")
    assert "NotReady" in author.terminal("solution").type("kubectl get node node01").output


def test_a_pod_with_a_generated_name_is_looked_up_by_its_labels(author):
    author.mend("start", f"{WEB} --replicas=3")
    terminal = author.terminal("solution").type("kubectl rollout restart deploy web").wait(30)
    first, _, third = pod_names(terminal)
    terminal.type(f"kubectl label pod {first} {third} canary=yes")
    command = captured(author, "solution")[-1]
    assert first not in command
    assert command.count("$(kubectl get pods -l app=web -o jsonpath=") == 2
    assert "It is published" in author.publish(anyway="1")


def test_a_wait_is_added_only_where_a_command_needs_it(author):
    terminal = author.terminal().type("kubectl create ns shop").wait(5).type("kubectl run one --image=nginx").wait(5)
    terminal.type("kubectl exec one -- ls /", "kubectl exec one -- touch /tmp/ready")
    commands = captured(author)
    assert commands[:2] == ["kubectl create ns shop", "kubectl run one --image=nginx"]
    assert commands[2].startswith("sleep ")
    assert commands[3:] == ["kubectl exec one -- touch /tmp/ready"]


def test_watching_and_an_interrupted_wait_are_left_out(author):
    terminal = author.terminal().type(WEB, "kubectl get pods -w").send(type="interrupt").type("sleep 600")
    entry = terminal.last_run.entry
    late = {"id": "late", "text": "kubectl run never --image=nginx"}
    moment = {"id": entry.command_id, "time_ms": entry.time_ms + 500}
    apply(terminal.attempt, "interrupt", playing=moment, typed="kubectl run half", cancels=[late])
    assert terminal.attempt.journal.get(id=entry.id).status == 130
    terminal.type("kubectl expose deployment web --port=80 --type=NodePort")
    assert captured(author) == [WEB, "kubectl expose deployment web --port=80 --type=NodePort"]


@pytest.mark.parametrize(
    "command",
    [
        "kubectl create job once --image=busybox -- true",
        "kubectl create cronjob often --image=busybox --schedule='* * * * *' -- date",
        "kubectl run crashing --image=busybox -- false",
        "kubectl create deployment broken --image=nosuch",
        "kubectl create secret generic key --from-literal=a=b",
        "kubectl taint node node01 gpu=true:NoExecute",
        "kubectl config set-context --current --namespace=kube-public",
    ],
)
def test_what_differs_between_any_two_runs_does_not_fail_the_proof(author, command):
    author.terminal().type(command).wait(200)
    assert captured(author) == [command]


def test_a_shell_in_a_container_and_a_binary_file_are_said_not_to_be_captured(author):
    terminal = author.terminal().type("kubectl run one --image=nginx").wait(5)
    terminal.type("kubectl exec -it one -- sh", "touch /tmp/x", "exit").upload("logo.png", b"\x89PNG\0")
    page = author.capture()
    assert "<code>kubectl exec -it one -- sh</code> opened a shell in a container" in page
    assert "<code>logo.png</code> cannot be captured" in page
    assert author.spec.cluster.setup == ["kubectl run one --image=nginx"]


def test_a_replay_with_another_result_names_what_differs(author):
    author.terminal().type("kubectl create configmap luck --from-literal=n=$RANDOM$RANDOM")
    assert "another result for <code>configmap/luck</code>" in author.capture()


def test_a_command_that_fails_in_the_replay_is_named_and_can_be_mended(author):
    terminal = author.terminal().type(WEB).wait(5)
    terminal.type(f"kubectl delete pod {pod_names(terminal)[0][:-1]}''{pod_names(terminal)[0][-1]}")
    assert "</code> fails. Mend it or remove it" in author.capture()
    assert "They run without error" in author.mend("start", WEB, "", "# why", "kubectl create ns done")
    assert author.spec.cluster.setup == [WEB, "# why\nkubectl create ns done"]


def test_nothing_is_captured_from_an_idle_or_a_busy_terminal(author):
    terminal = author.terminal().type("kubectl get pods")
    assert "Nothing was captured" in author.capture()
    terminal.type(WEB, "vi notes.txt")
    assert "Close the editor" in author.capture()
    assert author.spec.cluster.setup == []


def test_a_second_capture_adds_to_the_start_and_a_double_click_does_not(author):
    author.terminal().type(WEB)
    revision = author.exercise.revision
    author.capture()
    assert "another tab" in author.post("start/", action="capture", revision=revision)
    author.terminal().type("kubectl create ns shop")
    assert captured(author) == [WEB, "kubectl create ns shop"]


def test_work_on_an_outdated_start_is_kept_but_not_captured(author):
    author.terminal("solution").type(WEB)
    author.write("lesson.yaml", author.files["lesson.yaml"].decode() + "cluster: {nodes: [solo]}\n")
    assert "The start has changed" in author.capture("solution")
    assert "web" in author.terminal("solution").type("kubectl get deploy").output
    author.post("solution/", action="reset")
    assert "solo" in author.terminal("solution").type("kubectl get nodes").output


def test_too_long_a_journal_is_refused(author, monkeypatch):
    monkeypatch.setattr(benches, "MOST_INPUTS", 2)
    author.terminal().type("ls", "ls", WEB)
    assert "Too much was done" in author.capture()


def test_a_change_to_the_start_leaves_a_solution_under_way_to_be_read(author):
    author.terminal("solution").type("echo half done > notes.txt")
    author.mend("start", WEB)
    assert "Load the new start" in author.get("solution/")
    assert "half done" in author.terminal("solution").type("cat notes.txt").output


def test_a_generated_name_is_looked_up_after_a_reset_too(author):
    author.mend("start", WEB)
    author.terminal("solution")
    author.post("solution/", action="reset")
    terminal = author.terminal("solution")
    terminal.type(f"kubectl label {terminal.type('kubectl get pods -o name').output.split()[0]} app-")
    assert "They run without error" in author.capture("solution")
    assert "$(kubectl get pods" in author.spec.steps[0].solution[0]


def test_work_in_several_terminals_becomes_one_script(author):
    terminal = author.terminal().type("export N=1", "kubectl get pods -w")
    second = terminal.send(type="open-terminal").last_run.entry.terminal
    for line in ("mkdir sub; cd sub; N=2", "kubectl create configmap c$N; echo $N > inside"):
        terminal.send(type="line", text=line, terminal=second)
    terminal.send(type="close-terminal", terminal=second).send(type="line", text="touch never", terminal=second)
    terminal.send(type="interrupt").type("kubectl create configmap c$N", "echo $N > outside")
    script = "\n".join(captured(author))
    assert f"(\ncd {HOME}/sub\n" in script
    assert (script.count("kubectl create configmap"), "never" in script) == (2, False)


def test_a_second_terminal_that_is_like_the_first_leaves_no_trace(author):
    terminal = author.terminal().type("kubectl get pods -w")
    second = terminal.send(type="open-terminal").last_run.entry.terminal
    terminal.send(type="line", text="ls", terminal=second).send(type="line", text=WEB, terminal=second)
    assert captured(author) == [WEB]
