"""ip, ifconfig and route. A host has a loopback interface and eth0, and a pod can add addresses and dummies."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from playground.host.network import LOOPBACK, Network
from playground.host.processes.process_host import ProcessHost
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.programs.network.caller import Caller, network_tool

_FOR_EVER = "       valid_lft forever preferred_lft forever"
_SHOWING = ("show", "list", "ls")
_CHANGING = ("add", "change", "del", "delete", "flush", "replace", "set")
_MOST_ADDED = 20


class _Interface(NamedTuple):
    number: int
    name: str
    address: str
    is_in_pod: bool = False
    added: Sequence[str] = ()

    @property
    def is_dummy(self) -> bool:
        return not self.address

    @property
    def is_loopback(self) -> bool:
        return self.name == "lo"

    @property
    def subnet(self) -> str:
        return self.address.rpartition(".")[0]

    @property
    def hardware_address(self) -> str:
        octets = b"\x02" + hashlib.blake2b((self.address or self.name).encode(), digest_size=5).digest()
        return (bytes(6) if self.is_loopback else octets).hex(":")

    @property
    def link_name(self) -> str:
        return f"{self.name}@if{int(self.address.rpartition('.')[2]) + 1}" if self.is_in_pod else self.name

    @property
    def addresses(self) -> list[tuple[str, str, str]]:
        """Each one's family, prefix and the rest of its line."""
        added = [("inet", prefix, f"scope global {self.name}") for prefix in self.added]
        if self.is_dummy:
            return added
        if self.is_loopback:
            return [("inet", f"{LOOPBACK}/8", "scope host lo"), *added, ("inet6", "::1/128", "scope host ")]
        digits = self.hardware_address.replace(":", "")
        local = f"fe80::{digits[2:4]}:{digits[4:6]}ff:fe{digits[6:8]}:{digits[8:]}/64"
        own = ("inet", f"{self.address}/24", f"brd {self.subnet}.255 scope global {self.name}")
        return [own, *added, ("inet6", local, "scope link ")]


@network_tool
def ip(caller: Caller) -> int:
    flags = [arg.lstrip("-") for arg in caller.args if arg.startswith("-")]
    subject, *words = [arg for arg in caller.args if not arg.startswith("-")] or [""]
    if unknown := [flag for flag in flags if flag not in ("4", "6", "o", "oneline", "br", "brief", "c", "color")]:
        raise ProgramError(f"the option -{unknown[0]} is not simulated here")
    if not subject:
        caller.err("Usage: ip [-4] [-o] [-br] address|link|route [show] [DEVICE]\n")
        return 1
    if words and words[0] in _CHANGING:
        if _change(caller, subject, words):
            return 0
        _refuse_change(caller, "SIOCSIFFLAGS" if words[0] == "set" else "RTNETLINK answers", 2)
    words = [word for index, word in enumerate(words) if word != "dev" and (index or not _is_showing(word))]
    if "route".startswith(subject) and words in ([], ["default"]):
        caller.out("".join(f"{line} \n" for line in _routes(caller)[: 1 if words else None]))
        return 0
    if len(words) > 1 or not any(name.startswith(subject) for name in ("address", "link")):
        raise ProgramError(f"`ip {' '.join([subject, *words])}` is not simulated here")
    interfaces = [each for each in _with_added(caller) if words in ([], [each.name])]
    if not interfaces:
        caller.err(
            f"ip: can't find device '{words[0]}'\n" if caller.is_busybox else f'Device "{words[0]}" does not exist.\n'
        )
        return 1
    for interface in interfaces:
        caller.out(_described(caller, interface, flags, shows_addresses=subject[0] == "a"))
    return 0


@network_tool
def ifconfig(caller: Caller) -> int:
    names = [arg for arg in caller.args if arg != "-a"]
    if len(names) > 1:
        _refuse_change(caller, "SIOCSIFFLAGS", 1)
    interfaces = [each for each in reversed(_interfaces(caller.network)) if names in ([], [each.name])]
    if not interfaces:
        raise ProgramError(f"{names[0]}: error fetching interface information: Device not found")
    for it in interfaces:
        local = it.addresses[1][1]
        if it.is_loopback:
            lines = ["Link encap:Local Loopback  ", f"inet addr:{LOOPBACK}  Mask:255.0.0.0"]
            lines += [f"inet6 addr: {local} Scope:Host", "UP LOOPBACK RUNNING  MTU:65536  Metric:1"]
        else:
            lines = [f"Link encap:Ethernet  HWaddr {it.hardware_address.upper()}  "]
            lines += [f"inet addr:{it.address}  Bcast:{it.subnet}.255  Mask:255.255.255.0"]
            lines += [f"inet6 addr: {local} Scope:Link", "UP BROADCAST RUNNING MULTICAST  MTU:1500  Metric:1"]
        caller.out(f"{it.name:10}" + f"\n{'':10}".join(lines) + "\n\n")
    return 0


@network_tool
def route(caller: Caller) -> int:
    if any(not arg.startswith("-") for arg in caller.args):
        _refuse_change(caller, "SIOCADDRT", 1)
    caller.out(routing_table(caller.network, is_numeric="-n" in caller.args))
    return 0


def routing_table(network: Network, *, is_numeric: bool) -> str:
    own, nowhere = _interfaces(network)[1], "0.0.0.0" if is_numeric else "*"
    rows = [(nowhere if is_numeric else "default", network.gateway, "0.0.0.0", "UG")]
    rows += [
        (
            f"{own.subnet}.0",
            network.gateway if own.is_in_pod else nowhere,
            "255.255.255.0",
            "UG" if own.is_in_pod else "U",
        )
    ]
    rows += [(network.gateway, nowhere, "255.255.255.255", "UH")] * own.is_in_pod
    lines = (
        f"{target:16}{gateway:16}{mask:16}{flags:6}0      0        0 eth0\n" for target, gateway, mask, flags in rows
    )
    head = "Destination     Gateway         Genmask         Flags Metric Ref    Use Iface"
    return f"Kernel IP routing table\n{head}\n{''.join(lines)}"


def _interfaces(network: Network) -> list[_Interface]:
    return [_Interface(1, "lo", LOOPBACK), _Interface(2, "eth0", network.address, network.is_in_pod)]


def _with_added(caller: Caller) -> list[_Interface]:
    host = caller.call.host
    added = dict(host.added_interfaces) if isinstance(host, ProcessHost) else {}
    usual = [it._replace(added=added.pop(it.name, ())) for it in _interfaces(caller.network)]
    return usual + [_Interface(at, name, "", added=added[name]) for at, name in enumerate(sorted(added), 3)]


def _change(caller: Caller, subject: str, words: list[str]) -> bool:
    """False if it is not allowed, or not simulated."""
    host = caller.call.host
    if not (isinstance(host, ProcessHost) and caller.network.is_in_pod and host.user.can("NET_ADMIN")):
        return False
    added, names = host.added_interfaces, [it.name for it in _with_added(caller)]
    has_room = len(added) + sum(map(len, added.values())) < _MOST_ADDED
    kind = next((it for it in ("address", "link") if it.startswith(subject)), "")
    match kind, [word for word in words if word not in ("dev", "name")]:
        case "link", ["add", name, "type", "dummy"] if has_room and re.fullmatch(r"[\w.-]{1,15}", name, re.ASCII):
            if name in names:
                raise ProgramError("RTNETLINK answers: File exists", 2)
            added[name] = []
        case ("address", ["add" | "del" | "delete", _, name]) | ("link", ["del" | "delete", name]) if name not in names:
            raise ProgramError(f"can't find device '{name}'")
        case "link", ["del" | "delete", name] if name in names[2:]:
            del added[name]
        case "address", ["add" | "del" | "delete" as verb, written, name]:
            found = re.fullmatch(r"([\d.]+)(/(?:[12]?\d|3[012]))?", written, re.ASCII)
            if not found or not parse_ip(found[1]):
                return False
            prefix, present = found[1] + (found[2] or "/32"), added.get(name, [])
            if verb == "add" and prefix in present:
                raise ProgramError("RTNETLINK answers: File exists", 2)
            if (verb == "add" and not has_room) or (verb != "add" and prefix not in present):
                return False
            added[name] = [*present, prefix] if verb == "add" else [it for it in present if it != prefix]
        case _:
            return False
    return True


def _is_showing(word: str) -> bool:
    return any(verb.startswith(word) for verb in _SHOWING)


def _refuse_change(caller: Caller, call_name: str, status: int) -> None:
    if caller.call.host.user.can("NET_ADMIN"):
        raise ProgramError("this change of interfaces or routes is not simulated here")
    raise ProgramError(f"{call_name}: Operation not permitted", status)


def _routes(caller: Caller) -> list[str]:
    gateway, own = caller.network.gateway, _interfaces(caller.network)[1]
    source = f"{' ' * caller.is_busybox}src {own.address}"
    if not own.is_in_pod:
        return [f"default via {gateway} dev eth0", f"{own.subnet}.0/24 dev eth0 proto kernel scope link {source}"]
    others = (f"{own.subnet}.0/24 via {gateway} dev eth0 {source}", f"{gateway} dev eth0 scope link {source}")
    return [f"default via {gateway} dev eth0", *others]


def _described(caller: Caller, it: _Interface, flags: list[str], *, shows_addresses: bool) -> str:
    families = ["inet"] if "4" in flags else ["inet6"] if "6" in flags else ["inet", "inet6"]
    addresses = [each for each in it.addresses if each[0] in families and shows_addresses]
    state = "UNKNOWN" if it.is_loopback else "UP"
    traits = "LOOPBACK,UP,LOWER_UP" if it.is_loopback else "BROADCAST,MULTICAST,UP,LOWER_UP"
    if it.is_dummy:
        state, traits = "DOWN", "BROADCAST,NOARP"
    if "br" in flags or "brief" in flags:
        rest = [prefix for _, prefix, _ in addresses] if shows_addresses else [it.hardware_address, f"<{traits}>"]
        return f"{it.link_name:16} {state:14} {' '.join(rest)} \n"
    is_one_line = "o" in flags or "oneline" in flags
    if is_one_line and shows_addresses:
        return "".join(f"{it.number}: {it.name}    {' '.join(each)}\\{_FOR_EVER}\n" for each in addresses)
    head = f"{it.number}: {it.link_name}: <{traits}{',M-DOWN' * (caller.is_busybox and it.is_in_pod)}>"
    head += f" mtu {65536 if it.is_loopback else 1500} qdisc {'noop' if it.is_dummy else 'noqueue'} "
    head += "" if caller.is_busybox else f"state {state} {'mode DEFAULT ' * (not shows_addresses)}group default "
    lines = [head + "qlen 1000" * (not it.is_in_pod)]
    if len(families) > 1 or not shows_addresses:
        kind, everybody = ("loopback", it.hardware_address) if it.is_loopback else ("ether", ":".join(["ff"] * 6))
        lines.append(f"    link/{kind} {it.hardware_address} brd {everybody}")
    lines += (line for each in addresses for line in (f"    {' '.join(each)}", _FOR_EVER))
    return ("\\" if is_one_line else "\n").join(lines) + "\n"
