"""A machine's kernel: its parameters, its modules and its swap."""

from playground.cluster.node.machines.machine import Machine

VERSION = "6.8.0"
SWAP_FILE = "/swap.img"
MODULES = {
    "overlay": 212992,
    "br_netfilter": 32768,
    "nf_conntrack": 196608,
    "nf_tables": 372736,
    "ip_tables": 32768,
    "ip_vs": 221184,
    "ip_vs_rr": 12288,
    "ip_vs_wrr": 12288,
    "ip_vs_sh": 12288,
    "vxlan": 155648,
    "nfs": 569344,
}
"""With their sizes."""
_LOADED = ("overlay", "nf_conntrack", "nf_tables", "ip_tables")
_SYSCTLS = {
    "fs.file-max": "9223372036854775807",
    "fs.inotify.max_user_instances": "128",
    "fs.inotify.max_user_watches": "65536",
    "kernel.panic": "10",
    "kernel.panic_on_oops": "1",
    "kernel.pid_max": "4194304",
    "net.core.somaxconn": "4096",
    "net.ipv4.conf.all.rp_filter": "2",
    "net.ipv4.ip_local_port_range": "32768\t60999",
    "net.ipv4.ip_unprivileged_port_start": "1024",
    "net.ipv6.conf.all.disable_ipv6": "0",
    "net.ipv6.conf.all.forwarding": "0",
    "net.netfilter.nf_conntrack_max": "131072",
    "vm.max_map_count": "1048576",
    "vm.overcommit_memory": "1",
    "vm.panic_on_oom": "0",
    "vm.swappiness": "60",
}
_BRIDGE_SYSCTLS = {f"net.bridge.bridge-nf-call-{tables}": "1" for tables in ("arptables", "ip6tables", "iptables")}


def is_loaded(machine: Machine, module: str) -> bool:
    return machine.state.modules.get(module, module in _LOADED)


def sysctls(machine: Machine) -> dict[str, str]:
    """Those that exist now, with their values."""
    known = _SYSCTLS | {"net.ipv4.ip_forward": str(int(machine.state.role != "bare"))}
    known |= _BRIDGE_SYSCTLS if is_loaded(machine, "br_netfilter") else {}
    return {name: machine.state.sysctls.get(name, value) for name, value in known.items()}


def sysctl_files(machine: Machine) -> list[str]:
    """In the order in which they are applied."""
    names = (name for name in machine.list_dir("/etc/sysctl.d") if name.endswith(".conf"))
    return [
        *(f"/etc/sysctl.d/{name}" for name in names),
        *["/etc/sysctl.conf"] * bool(machine.entry("/etc/sysctl.conf")),
    ]


def swap_in_fstab(machine: Machine) -> list[str]:
    rows = map(str.split, (machine.read("/etc/fstab") or b"").decode(errors="replace").splitlines())
    return [row[0] for row in rows if row[2:3] == ["swap"] and not row[0].startswith("#")]
