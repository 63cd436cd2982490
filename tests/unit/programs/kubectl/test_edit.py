"""kubectl edit with a person at the editor. The recorded cases have a program there."""

import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.inputs import EditorClose, EditorSave, Line
from playground.sandbox.sandbox import Sandbox


def do(sandbox, action):
    return sandbox.run(sandbox.cluster.now_ms, action, "command")


def save(sandbox, old, new):
    return do(sandbox, EditorSave(sandbox.terminal().foreground.text.replace(old, new, 1), close=True))


def web(sandbox):
    return sandbox.cluster.api.get("Deployment", "default", "web")


@pytest.fixture
def editing():
    sandbox = Sandbox.new(Cluster.new())
    do(sandbox, Line("kubectl create deployment web --image=nginx; kubectl edit deployment web"))
    return sandbox


def test_a_refused_edit_reopens_with_the_reason_and_can_be_mended(editing):
    path = editing.terminal().foreground.file_name
    assert save(editing, "replicas: 1", "replicas: -1").stderr == 'error: deployments.apps "web" is invalid\n'
    assert (
        "# * spec.replicas: Invalid value: -1: must be greater than or equal to 0\n#\napiVersion"
        in editing.terminal().foreground.text
    )
    reloaded = Sandbox.load(editing.dump())
    assert save(reloaded, "replicas: -1", "replicas: 2").stdout == "deployment.apps/web edited\n"
    assert (reloaded.terminal().job, web(reloaded)["spec"]["replicas"]) == (None, 2)
    with pytest.raises(FileNotFoundError):
        reloaded.read_file(path)


def test_giving_up_keeps_a_copy_of_the_changes(editing):
    path = editing.terminal().foreground.file_name
    save(editing, "replicas: 1", "replicas: -1")
    outcome = do(editing, EditorClose())
    assert outcome.status == 1
    assert f'A copy of your changes has been stored to "{path}"' in outcome.stderr
    assert b"replicas: -1" in editing.read_file(path)


def test_what_changed_meanwhile_is_kept(editing):
    editing.cluster.client().patch("Deployment", "default", "web", {"spec": {"minReadySeconds": 5}}, "merge")
    save(editing, "replicas: 1", "replicas: 2")
    assert (web(editing)["spec"]["replicas"], web(editing)["spec"]["minReadySeconds"]) == (2, 5)


def test_edits_of_an_object_deleted_meanwhile_are_saved(editing):
    path = editing.terminal().foreground.file_name
    editing.cluster.client().delete("Deployment", "default", "web")
    outcome = save(editing, "replicas: 1", "replicas: 2")
    assert outcome.stderr == (
        'error: deployments.apps "web" could not be found on the server\n'
        f'The edits you made on deleted resources have been saved to "{path}"\n'
    )
    assert b"replicas: 2" in editing.read_file(path)
