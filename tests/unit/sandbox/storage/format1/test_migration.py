import json
import re
import zlib

import pytest

from playground.sandbox.inputs import Aside, EditorSave, Interrupt, Line
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.parts import unpack
from tests.unit.sandbox.storage.format1.lines import SCENES
from tests.unit.sandbox.storage.format1.scenes import play, stored


def data_of(parts):
    """As JSON has it, where a tuple is a list."""
    return json.loads(json.dumps({name: unpack(name, part) for name, part in parts.items()}, default=bytes.hex))


def shape(data, path=""):
    """The paths to all values, with their types. An API object counts as its kind, and a made-up name as `*`."""
    if isinstance(data, dict) and {"apiVersion", "kind"} <= data.keys():
        return {f"{path}: {data['kind']}"}
    if isinstance(data, dict):
        inner = [shape(value, f"{path}.{re.sub(r'.*[/0-9].*', '*', key)}") for key, value in data.items()]
    elif isinstance(data, list):
        inner = [shape(value, f"{path}[]") for value in data]
    else:
        inner = []
    return {f"{path}: {type(data).__name__}"}.union(*inner)


def without_add_ons(data):
    """Those of an old cluster go on with the specs that they had, and it has no kindnet. They have their own test."""
    cluster = data["cluster"]

    def is_add_on(key):
        return re.match("(ConfigMap/)?kube-system/(coredns|kube-proxy|kindnet)", key)

    if state := cluster["containers"]:
        state["disks"] = {
            name: it for name, it in state["disks"].items() if not any(map(is_add_on, it.get("users", ())))
        }
        for part in ("pods", "watchers"):
            state[part] = {key: value for key, value in state[part].items() if not is_add_on(key)}
    for machine in cluster["machines"]["states"].values():
        machine["mounted_by"] = [key for key in machine.get("mounted_by", ()) if not is_add_on(key)]
    return data


def test_the_add_ons_of_an_old_cluster_serve_names_before_and_after_a_restart():
    sandbox = Sandbox.load(stored("idle"))
    ask = "kubectl exec asker -- nslookup -type=a kubernetes.default.svc.cluster.local"
    assert "10.96.0.1\n" in do(sandbox, f"kubectl run asker --image=busybox -- sleep 1d; sleep 5; {ask}")
    do(sandbox, "kubectl delete pod -n kube-system -l 'k8s-app in (kube-dns, kube-proxy)'; sleep 15")
    assert "10.96.0.1\n" in do(sandbox, ask)
    assert "0/1" not in do(sandbox, "kubectl get pods -n kube-system")


def do(sandbox, action):
    outcome = sandbox.run(sandbox.cluster.now_ms, Line(action) if isinstance(action, str) else action, "new")
    return outcome.stdout + outcome.stderr


def without_chance(text):
    """Generated names and the order of addresses differ, and version 0.1 restarted a crashed container early."""
    generated = r"(?<=minutely-\d{8}-)\w{5}|(?<=web-\w{10}-)\w{5}|pvc-[-\w]+"
    return re.sub(generated + r"|(?<=\()\w+(?= ago\))|(?<=10\.244\.0\.)\d", "", text)


@pytest.mark.parametrize("scene", SCENES)
def test_migrated_data_has_the_shape_of_a_fresh_sandbox(scene):
    """If this fails, the state has changed: extend `playground/sandbox/storage/format1/`."""
    migrated, fresh = (shape(without_add_ons(data_of(it))) for it in (stored(scene), play(scene).dump()))
    assert (sorted(fresh - migrated), sorted(migrated - fresh)) == ([], [])


@pytest.mark.parametrize("scene", SCENES)
def test_loading_adds_nothing_to_what_the_migration_gave(scene):
    assert data_of(Sandbox.load(stored(scene)).dump()) == data_of(stored(scene))


@pytest.mark.parametrize(
    "line",
    [
        "pods -o wide; kubectl get nodes,jobs,pvc",
        "kubectl logs writer; kubectl logs crasher",
        "kubectl exec writer -- cat /tmp/own /host/note /scratch/first /settings/colour /data/ticks",
        "kubectl exec writer -- base64 /data/raw",
        "cat link; tail -c 2 raw | base64; stat -c %a raw; pwd",
        "twice $greeting; echo $COLOUR ${list[1]}; history | tail -3",
        "curl -s localhost:8080",
        "why pod crasher",
    ],
)
def test_an_old_sandbox_runs_on_as_a_fresh_one(line):
    old, fresh = Sandbox.load(stored("idle")), play("idle")
    for later in ("", "sleep 65; "):
        assert without_chance(do(old, later + line)) == without_chance(do(fresh, later + line)) != ""


@pytest.mark.parametrize(
    ("scene", "actions", "expected"),
    [
        ("incomplete", ["two'"], "one\ntwo\n"),
        ("editor", [EditorSave("new\n", close=True)], "after\n"),
        ("pod-shell", ["echo $mine; pwd"], "kept\n/data\n"),
        ("pod-command", [Interrupt(), "cat /tmp/own"], "own\n"),
    ],
)
def test_what_held_the_terminal_takes_input(scene, actions, expected):
    sandbox = Sandbox.load(stored(scene))
    assert [do(sandbox, action) for action in actions][-1] == expected


def test_an_open_edit_is_applied():
    sandbox = Sandbox.load(stored("kubectl-edit"))
    edited = sandbox.open_file().text.replace("blue", "red")
    assert do(sandbox, EditorSave(edited, close=True)) == "configmap/settings edited\n"


@pytest.mark.parametrize(("scene", "news"), [("watch", "/7"), ("get-watch", "settings"), ("logs-follow", "tick")])
def test_a_watch_goes_on(scene, news):
    sandbox = Sandbox.load(stored(scene))
    before = sandbox.terminal().foreground.output
    do(sandbox, Aside("kubectl label configmap settings a=b; kubectl scale deployment web --replicas=7"))
    sandbox.advance_to(sandbox.cluster.now_ms + 10_000)
    assert sandbox.terminal().foreground.output.count(news) > before.count(news)


def test_a_lone_surrogate_becomes_a_replacement_character():
    parts = stored("idle")
    old = zlib.decompress(parts["cluster"][2:]).replace(b'"labels":{', rb'"labels":{"half":"a\ud800\ud83d\ude00",')
    sandbox = Sandbox.load(parts | {"cluster": parts["cluster"][:2] + zlib.compress(old)})
    assert do(sandbox, Aside("kubectl get ns default -o jsonpath={.metadata.labels.half}")) == "a\ufffd😀"


def test_an_old_cluster_without_kindnet_has_working_machines():
    sandbox = Sandbox.load(stored("idle"))
    do(sandbox, "node add spare; ssh node01 sudo systemctl restart containerd kubelet")
    do(
        sandbox,
        "sudo sed -i 's/- --allow-privileged=true/&\\n    - --v=2/' /etc/kubernetes/manifests/kube-apiserver.yaml",
    )
    do(sandbox, "node pressure node02 not-ready; sleep 40; node start node02")
    do(sandbox, "node add bare --bare; ssh bare sudo sysctl net.ipv4.ip_forward=1")
    assert "has joined" in do(sandbox, "ssh bare sudo $(sudo kubeadm token create --print-join-command); sleep 20")
    assert do(sandbox, "kubectl get nodes").count("NotReady") == 1
    do(sandbox, "kubectl apply -f /usr/local/share/kindnet.yaml; sleep 20")
    assert "NotReady" not in do(sandbox, "kubectl get nodes")
    for node in "node01", "node02", "spare", "bare":
        do(sandbox, f"""kubectl run {node} --image=nginx --overrides='{{"spec":{{"nodeName":"{node}"}}}}'; sleep 15""")
        address = f"$(kubectl get pod {node} -o jsonpath={{.status.podIP}})"
        assert "nginx" in do(sandbox, f"kubectl exec node01 -- curl -s {address}")


def test_looking_at_old_files_is_no_change_to_undo():
    sandbox = Sandbox.load(stored("idle"))
    before = sandbox.learner_revision
    assert do(sandbox, "cat link; base64 raw >/dev/null; ls -t").split() == ["学習者", "link", "raw", "note"]
    assert sandbox.learner_revision == before
