"""What an author does over ssh and with sudo."""

import pytest

from playground.course.running.start import start_sandbox
from playground.engine.studio.logins import editing
from tests.integration.authoring.test_capture import captured

CONFIG = "/var/lib/kubelet/config.yaml"


def test_each_command_of_a_login_logs_in_by_itself(author):
    terminal = author.terminal().type("ssh node01; touch /tmp/home", "systemctl status kubelet", "sudo -i")
    terminal.type("systemctl disable kubelet", "cd /etc", "echo a > motd").send(type="end-of-input")
    terminal.type("touch there", "exit", "ssh node02 ls", "ssh node02 sudo modprobe nfs")
    assert captured(author) == [
        "ssh node01 sudo -i systemctl disable kubelet",
        "ssh node01 sudo -i <<'END'\ncd /etc\necho a > motd\nEND",
        "ssh node01 touch there",
        "touch /tmp/home",
        "ssh node02 sudo modprobe nfs",
    ]


def test_an_edit_becomes_a_sed_and_what_was_undone_is_left_out(author):
    terminal = author.terminal("solution").type("ssh node01", f"sudo vi {CONFIG}")
    terminal.change("healthzPort: 10248", "healthzPort: 10249")
    terminal.type("sudo systemctl restart kubelet", "sudo systemctl stop containerd").undo()
    assert captured(author, "solution") == [
        f"ssh node01 sudo -i <<'END'\nsed -i 's|^healthzPort: 10248$|healthzPort: 10249|' {CONFIG}\nEND",
        "ssh node01 sudo systemctl restart kubelet",
    ]


def test_a_system_file_of_the_first_machine_is_no_starting_file(author):
    author.terminal().type("echo a > a.txt", "sudo vi /etc/motd").save("Welcome\n")
    assert captured(author) == ["sudo -i <<'END'\ncat > /etc/motd <<'EOF'\nWelcome\nEOF\nEND"]
    assert author.spec.files == {"a.txt": "a\n"}


def test_an_answer_is_piped_in(author):
    author.terminal().type("ssh node01", "sudo kubeadm reset", "y")
    assert captured(author) == ["ssh node01 <<'END'\necho y | sudo kubeadm reset\nEND"]


def test_a_pasted_join_command_gets_a_token_of_its_own(author):
    author.mend("start", "node add spare --bare", "ssh spare sudo sysctl -w net.ipv4.ip_forward=1")
    terminal = author.terminal("solution")
    join = terminal.type("sudo kubeadm token create --print-join-command").output.strip().splitlines()[-1]
    terminal.type("ssh spare", f"sudo {join}")
    assert captured(author, "solution")[-1].splitlines()[1].strip() == (
        "sudo $(ssh -n controlplane sudo kubeadm token create --print-join-command)"
    )


@pytest.mark.parametrize(
    "new", ["top\na\n.*\nb|c\na\n", "a\n& \\1 | 'x'\nb|c\na\nend\n", "a\n.*\none\ntwo\nthree\n", ".*\nb|c\n", "x\n"]
)
def test_a_sed_makes_the_same_edit(new):
    sandbox, old = start_sandbox(None, seed=1, now_ms=1_800_000_000_000), "a\n.*\nb|c\na\n"
    assert sandbox.run_script(f"cat > f <<'EOF'\n{old}EOF\n{editing('f', old, new)}; cat f").stdout == new
