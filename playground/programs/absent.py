"""Programs that a learner will try, and that are not here."""

from playground.host.call import Command, ShellCall
from playground.messages import N_

NO_NETWORK = N_("The playground has no internet. `curl` and `wget` reach only the simulated cluster.")
NO_MACHINES = N_("The nodes are simulated, so there is no machine to look into. Type node to make one fail.")
NO_ROOT = N_("Nothing here needs root. Run the command without it.")
NO_TOOLS = N_("The cluster is already running, and kubectl is the tool for it. Type help to see what else there is.")


def not_simulated(tip: str) -> Command:
    def command(call: ShellCall) -> int:
        call.err(f"{call.name} is not simulated here\n")
        call.tip(tip)
        return 127

    return command


def not_found(call: ShellCall) -> int:
    call.err(f"bash: {call.name}: command not found\n")
    return 127


def _each(names: str, command: Command) -> dict[str, Command]:
    return dict.fromkeys(names.split(), command)


ABSENT = {
    **_each("http ping telnet dig git", not_simulated(NO_NETWORK)),
    **_each("apt apt-get yum dnf snap brew pip", not_simulated(NO_NETWORK)),
    **_each("ssh scp systemctl journalctl service crictl ctr kubelet", not_simulated(NO_MACHINES)),
    **_each("ps top pgrep pkill free df uptime ip ss netstat iptables", not_simulated(NO_MACHINES)),
    **_each("sudo su", not_simulated(NO_ROOT)),
    **_each("docker podman nerdctl kubeadm etcdctl etcdutl kind k3s k3d microk8s", not_simulated(NO_TOOLS)),
    **_each("helm kustomize k9s kubectx kubens gcloud aws az eksctl terraform", not_simulated(NO_TOOLS)),
    **_each("openssl python python3 tmux man", not_simulated(NO_TOOLS)),
    # bashkit's own inventions, which no real shell has.
    **_each("assert busybox csv dotenv glob json log parallel retry semver template tomlq verify", not_found),
}
