"""What the terminal's machine and containers have in common, as hosts."""

from contextlib import closing

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.node.kubelet.controller import Simulation
from playground.host.bash.shell_state import ShellState
from playground.host.files import Files
from playground.host.program import Program
from playground.host.tree import file_entry
from playground.host.users import HOME
from playground.programs.table import CONTAINER_PROGRAMS
from playground.sandbox.machines.files import MachineFiles
from playground.sandbox.machines.host import MachineHost

TWO_USERS = """
volumes: [{name: shared, emptyDir: {}}]
containers:
  - name: d
    image: busybox
    command: [sh, -c, "echo d > /shared/d; echo more >> /shared/c; sleep 999"]
    securityContext: {runAsUser: 2000}
    volumeMounts: [{name: shared, mountPath: /shared}]
"""


def host_of(world, name="p"):
    return world.cluster.containers.running(world.pod(name))[0][1]


def stored(world):
    return world.cluster.kubelet.dump_containers()


def test_a_new_file_belongs_to_its_writer_and_an_old_one_keeps_its_owner(world):
    mine = "{securityContext: {runAsUser: 1000}, volumeMounts: [{name: shared, mountPath: /shared}]}"
    world.run(
        "umask 0; echo c > /shared/c; echo >> /etc/hosts; mkdir /tmp/mine; sleep 999", container=mine, spec=TWO_USERS
    )
    files = host_of(world).files()
    assert [files[path].owner for path in ("/shared/c", "/shared/d", "/etc/hosts", "/tmp/mine")] == [
        1000,
        2000,
        0,
        1000,
    ]
    assert files["/shared/c"].content == b"c\nmore\n"


def test_the_learner_owns_what_is_written_in_the_terminal():
    cluster = Cluster.new()
    cluster.machines.first.put("/tmp/roots", file_entry(b"old", 0o666))
    with closing(MachineFiles(MachineHost(cluster, ShellState()))) as fs:
        Files(fs, HOME).write("new", b"new")
        Files(fs, HOME).write("/tmp/roots", b"changed")
        assert {path: entry.owner for path, entry in fs.tree().items()} == {"/tmp/roots": 0, f"{HOME}/new": 1000}


def test_an_images_files_are_shared_and_stored_only_once_changed(new_world):
    first, second, page = new_world(), new_world(), "/usr/share/nginx/html/index.html"
    for world in (first, second):
        world.run(image="nginx")
    assert host_of(first).files()[page] is host_of(second).files()[page]
    assert "disk" not in stored(first)["pods"]["default/p"]["containers"]["c"]["run"]
    first.exec(f"echo mine > {page}; rm /etc/passwd")
    assert stored(first)["pods"]["default/p"]["containers"]["c"]["run"]["disk"]["files"] == {
        page: ["file", 0o644, "mine\n", 0, 0],
        "/etc/passwd": None,
    }
    assert "Welcome to nginx!" in second.get().body


def test_a_change_in_one_pod_leaves_the_data_of_the_others_alone(world):
    world.run(image="nginx")
    world.run(image="nginx", name="other")
    before, revision = stored(world), world.cluster.kubelet.containers_revision
    world.log()
    assert world.cluster.kubelet.containers_revision == revision
    world.get()
    assert world.cluster.kubelet.containers_revision > revision
    assert [stored(world)["pods"][key] is before["pods"][key] for key in ("default/p", "default/other")] == [
        False,
        True,
    ]


@pytest.mark.parametrize("is_copied", [False, True])
def test_a_container_runs_the_programs_that_it_is_handed(world, is_copied):
    def greet(call):
        call.out(f"hello from {call.host.name}, {' '.join(call.args)}\n")
        return 0

    cluster = Cluster.new(runtime=Simulation({**CONTAINER_PROGRAMS, "cal": Program(greet)}))
    world.cluster = cluster.copy() if is_copied else cluster
    world.run(container="{command: [cal, you]}")
    assert world.log() == ["hello from p, you"]


def test_a_lazy_loop_is_known_while_it_runs_and_after_a_copy(world):
    assert not world.cluster.containers.has_lazy_loops()
    world.run("while true; do date; sleep 1; done", seconds=5)
    assert world.cluster.containers.has_lazy_loops()
    assert world.cluster.copy().containers.has_lazy_loops()
    world.delete()
    world.wait(30)
    assert not world.cluster.containers.has_lazy_loops()
