"""What can be typed beside bashkit's own programs, or in their place. To add a program, add its line here."""

from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from playground.host.call import ProgramCall, not_found, not_simulated
from playground.host.processes.call import TaskCall
from playground.host.program import Program, Programs
from playground.programs import absent
from playground.programs.questions import asking
from playground.programs.terminal import (
    background,
    download,
    editor,
    engine,
    helm,
    help,
    kubectl,
    minikube,
    node,
    watch,
)
from playground.programs.terminal.context import TerminalCall
from playground.programs.utilities import (
    accounts,
    built_in,
    chance,
    clock,
    copying,
    date,
    diff,
    encoding,
    ends,
    envsubst,
    for_the_shell,
    identity,
    listing,
    lookup,
    making,
    mended,
    mktemp,
    ownership,
    paths,
    processes,
    reading,
    space,
    stress,
    system,
    tail,
)

KUBECTL_NAMES = ("kubectl", "k")


class TableLine(NamedTuple):
    names: list[str]
    program: Program
    is_in_terminal: bool
    is_in_containers: bool


def everywhere(names: str, run: Callable[[ProgramCall], int], **traits: bool) -> TableLine:
    """The names are separated by spaces, and the traits are those of a `Program`."""
    return TableLine(names.split(), Program(run, **traits), True, True)


def in_terminal(names: str, run: Callable[[TerminalCall], int], **traits: bool) -> TableLine:
    return TableLine(names.split(), Program(run, **traits), True, False)


def in_containers(names: str, run: Callable[[TaskCall], int], **traits: bool) -> TableLine:
    return TableLine(names.split(), Program(run, **traits), False, True)


def on_first_use(path: str) -> Callable[[ProgramCall], int]:
    """A program that a process need not hold before it is run, named as in `openssl.main:openssl`."""
    return lambda call: resolve_name(f"{__package__}.{path}")(call)


_PRESENT = (
    everywhere(
        "curl", on_first_use("network.curl.main:curl"), uses_network=True, is_called_by_path=True, interleaves=True
    ),
    everywhere("dig", on_first_use("network.dig:dig"), uses_network=True),
    everywhere("etcdctl", on_first_use("etcd.etcdctl:etcdctl"), uses_network=True),
    everywhere("etcdutl", on_first_use("etcd.etcdutl:etcdutl")),
    everywhere("getent", on_first_use("network.dig:getent"), uses_network=True),
    everywhere("host", on_first_use("network.dig:host"), uses_network=True),
    everywhere("ifconfig", on_first_use("network.interfaces:ifconfig")),
    everywhere("ip", on_first_use("network.interfaces:ip")),
    everywhere("nc", on_first_use("network.netcat:nc"), uses_network=True),
    everywhere("nslookup", on_first_use("network.nslookup:nslookup"), uses_network=True),
    everywhere("ping", on_first_use("network.ping:ping"), uses_network=True),
    everywhere("route", on_first_use("network.interfaces:route")),
    everywhere("telnet", on_first_use("network.netcat:telnet"), uses_network=True),
    everywhere("wget", on_first_use("network.wget:wget"), uses_network=True, interleaves=True),
    in_containers("httpd", on_first_use("network.httpd:httpd")),
    in_containers("kubectl", on_first_use("network.kubectl:kubectl"), uses_network=True),
    in_containers("netstat", on_first_use("network.netstat:netstat")),
    in_terminal(" ".join(KUBECTL_NAMES), kubectl.kubectl, is_plain=True, interleaves=True),
    everywhere("_checked", for_the_shell.checked, is_repeatable=True),
    everywhere("_may", for_the_shell.may, is_repeatable=True),
    everywhere("_launch", for_the_shell.launch, is_repeatable=True),
    everywhere("_look_up", lookup.look_up, is_repeatable=True),
    everywhere("_mend", for_the_shell.mend, is_repeatable=True),
    everywhere("_now", for_the_shell.now),
    everywhere("_open", for_the_shell.open_files, is_repeatable=True),
    everywhere("_random", for_the_shell.print_random),
    everywhere("_xargs_failed", for_the_shell.xargs_failed, is_repeatable=True),
    everywhere("_timed", for_the_shell.timed),
    everywhere("base64", encoding.base64, is_repeatable=True),
    everywhere("bc", on_first_use("utilities.bc:bc"), is_repeatable=True),
    everywhere("cp", copying.cp, is_repeatable=True),
    in_terminal("date", date.date, is_called_by_path=True),
    everywhere("diff", diff.diff, is_repeatable=True),
    everywhere("realpath readlink", paths.resolve, is_repeatable=True),
    everywhere("dd", space.dd, is_repeatable=True),
    everywhere("du", space.du, is_repeatable=True),
    everywhere("fallocate", space.fallocate, is_repeatable=True),
    everywhere("envsubst", envsubst.envsubst, is_repeatable=True),
    everywhere("gzip gunzip zcat", on_first_use("utilities.archives:gzip"), is_repeatable=True),
    everywhere("head", ends.head, is_repeatable=True),
    everywhere("jq", mended.jq, is_called_by_path=True, is_repeatable=True),
    everywhere("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum", encoding.checksum, is_repeatable=True),
    everywhere("mv", copying.mv, is_repeatable=True),
    everywhere("od xxd hexdump strings cmp cksum b2sum sum base32 basenc", built_in.run_on_bytes, is_repeatable=True),
    everywhere("shuf", chance.shuf),
    everywhere("tar", on_first_use("utilities.archives:tar"), is_repeatable=True),
    everywhere("uuidgen", chance.uuidgen),
    everywhere("wc", encoding.wc, is_repeatable=True),
    everywhere("yq", on_first_use("utilities.yq:yq"), is_repeatable=True),
    everywhere("cat", reading.cat, is_repeatable=True),
    everywhere("chmod", ownership.chmod, is_repeatable=True),
    everywhere("chown chgrp", ownership.chown, is_repeatable=True),
    everywhere("id groups", identity.show_id, is_repeatable=True),
    everywhere("ln", making.ln, is_repeatable=True),
    everywhere("ls", listing.ls, is_repeatable=True),
    everywhere("mkdir", making.mkdir, is_repeatable=True),
    everywhere("rm", making.rm, is_repeatable=True),
    everywhere("rmdir", making.rmdir, is_repeatable=True),
    everywhere("stat", listing.show_status, is_repeatable=True),
    everywhere("tee", making.tee, is_repeatable=True),
    everywhere("touch", making.touch, is_repeatable=True),
    everywhere("whoami", identity.whoami, is_repeatable=True),
    everywhere("which", lookup.which, is_repeatable=True),
    in_terminal("_fork", background.fork),
    in_terminal("disown", background.disown),
    in_terminal("wait", background.wait),
    in_terminal("_history", help.history),
    in_terminal("apt apt-cache apt-get apt-mark", asking(on_first_use("machine.apt:apt"))),
    in_terminal("clear reset", help.clear),
    in_terminal("docker podman", engine.engine, is_plain=True, interleaves=True),
    in_terminal("download", download.download),
    in_terminal("helm", helm.helm, is_plain=True, interleaves=True),
    in_terminal("help", help.show_help),
    in_terminal("jobs", background.jobs),
    in_terminal("kill", on_first_use("machine.processes:kill")),
    in_terminal("kubeadm", asking(on_first_use("kubeadm.main:kubeadm"))),
    in_terminal("minikube", minikube.minikube),
    in_terminal("mktemp", mktemp.mktemp),
    in_terminal("node", node.node),
    in_terminal("openssl", asking(on_first_use("openssl.main:openssl"))),
    everywhere("sed", mended.sed, is_repeatable=True),
    in_terminal("sleep", clock.sleep, is_plain=True, is_called_by_path=True),
    in_terminal("tail", ends.tail, is_repeatable=True),
    in_terminal("timeout", clock.timeout, is_called_by_path=True, is_repeatable=True),
    in_terminal("vi", editor.edit, is_called_by_path=True),
    in_terminal("vim nano", editor.edit),
    in_terminal("watch", watch.watch),
    in_terminal("containerd kubelet", on_first_use("machine.usage:daemon")),
    in_terminal("crictl", on_first_use("machine.crictl:crictl"), interleaves=True),
    in_terminal("df", on_first_use("machine.usage:df")),
    in_terminal("free", on_first_use("machine.usage:free")),
    in_terminal("hostname", on_first_use("machine.usage:hostname")),
    in_terminal("journalctl", on_first_use("machine.journalctl:journalctl")),
    in_terminal("killall", on_first_use("machine.processes:killall")),
    in_terminal("lsmod", on_first_use("machine.kernel:lsmod")),
    in_terminal("modprobe", on_first_use("machine.kernel:modprobe")),
    in_terminal("nproc", on_first_use("machine.usage:nproc")),
    in_terminal("pgrep pidof pkill", on_first_use("machine.processes:pgrep")),
    in_terminal("ps", on_first_use("machine.processes:ps")),
    in_terminal("scp", on_first_use("machine.ssh:scp")),
    in_terminal("service", on_first_use("machine.systemctl:service")),
    in_terminal("ss netstat", on_first_use("machine.processes:ss")),
    in_terminal("ssh", on_first_use("machine.ssh:ssh"), interleaves=True, is_plain=True),
    in_terminal("su", on_first_use("machine.users:su"), interleaves=True),
    in_terminal("sudo", on_first_use("machine.users:sudo"), interleaves=True, is_plain=True),
    in_terminal("swapoff", on_first_use("machine.kernel:swapoff")),
    in_terminal("swapon", on_first_use("machine.kernel:swapon")),
    in_terminal("sysctl", on_first_use("machine.kernel:sysctl")),
    in_terminal("systemctl", on_first_use("machine.systemctl:systemctl"), interleaves=True),
    in_terminal("uname", on_first_use("machine.usage:uname")),
    in_terminal("uptime", on_first_use("machine.usage:uptime")),
    in_containers("addgroup groupadd", accounts.add_group),
    in_containers("adduser useradd", accounts.add_user),
    in_containers("busybox", system.busybox),
    in_containers("date", system.date),
    in_containers("df", system.df),
    in_containers("free", system.free),
    in_containers("killall", processes.killall),
    in_containers("mount umount", system.mount),
    in_containers("nproc", system.nproc),
    in_containers("perl", on_first_use("utilities.interpreters:perl")),
    in_containers("pgrep pkill", processes.pgrep),
    in_containers("pidof", processes.pidof),
    in_containers("python python3", on_first_use("utilities.interpreters:python")),
    in_containers("stress", stress.stress),
    in_containers("_spin", stress.spin),
    in_containers("_fill", space.fill_up),
    in_containers("sysctl", system.sysctl),
    in_containers("hostname", identity.hostname),
    in_containers("kill", processes.kill),
    in_containers("mktemp", mktemp.busybox_mktemp),
    in_containers("ps", processes.ps),
    in_containers("sleep", clock.busybox_sleep),
    in_containers("tail", tail.following_tail),
    in_containers("timeout", clock.misplaced_timeout),
)
# What a learner will try, and is not here. A line above takes precedence.
_ABSENT = (
    in_terminal("http git yum dnf snap brew pip", absent.no_network),
    in_terminal("ctr top iptables nft mount dmesg lsof reboot shutdown poweroff useradd passwd", not_simulated),
    in_terminal("fg bg csplit fmt perl", not_simulated),
    in_terminal("nerdctl kind k3s k3d microk8s", absent.no_tools),
    in_terminal("kustomize k9s kubectx kubens gcloud aws az eksctl terraform", absent.no_tools),
    in_terminal("python python3 tmux man", absent.no_tools),
    # bashkit's own inventions, which no real shell has.
    in_terminal("assert busybox csv dotenv glob json log parallel retry semver template tomlq verify", not_found),
    in_containers("apt apt-get apk vi top watch uptime less openssl mkfifo link install", not_simulated),
    in_containers("ip ifconfig netstat", not_simulated),
)

_LINES = (*(it._replace(program=replace(it.program, is_absent=True)) for it in _ABSENT), *_PRESENT)

TERMINAL_PROGRAMS: Programs = {name: it.program for it in _LINES if it.is_in_terminal for name in it.names}
CONTAINER_PROGRAMS: Programs = {name: it.program for it in _LINES if it.is_in_containers for name in it.names}
ABSENT_FROM_TERMINAL = frozenset(name for name, program in TERMINAL_PROGRAMS.items() if program.is_absent)
