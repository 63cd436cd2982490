"""A machine's units, versions and kernel, and the parts of the control plane that run on it."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from playground.cluster.cluster import Cluster
from playground.cluster.node.machines import kernel
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import VERSION
from playground.cluster.node.machines.systemd import Systemd
from playground.course.goals.base import GoalType, Kinds
from playground.course.goals.verdict import Verdict, unmet
from playground.course.values import Filled, Model, Name, OneOrMany, Strings, shaped
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

NO_MACHINE = N_("there is no machine `%(machine)s`")
NOT_RUNNING = N_("`%(name)s` is not running on `%(machine)s`")
STILL_RUNNING = N_("`%(name)s` has not been stopped on `%(machine)s`")
NOT_WORKING = N_("`%(name)s` runs on `%(machine)s`, but cannot do its work")
NOT_ENABLED = N_("`%(name)s` would not start when `%(machine)s` boots")
STILL_ENABLED = N_("`%(name)s` would start when `%(machine)s` boots")
INSTALLED = N_("`%(machine)s` has `%(name)s` installed in version `%(version)s`")
RUNS_VERSION = N_("`%(machine)s` runs `%(name)s` in version `%(version)s`")
NOT_HELD = N_("the package `%(name)s` is not held on `%(machine)s`")
PARAMETER = N_("`%(name)s` is `%(value)s` on `%(machine)s`")
NOT_LOADED = N_("the module `%(name)s` is not loaded on `%(machine)s`")
SWAP_ON = N_("swap is on on `%(machine)s`")
SWAP_OFF = N_("swap is off on `%(machine)s`")

Unit = Literal["kubelet", "containerd"]
Package = Literal["kubeadm", "kubectl", "kubelet"]
Released = Literal["kube-apiserver", "kube-controller-manager", "kube-scheduler"]
Component = Literal[Released, "etcd"]
UNITS: tuple[Unit, ...] = get_args(Unit)
PACKAGES: tuple[Package, ...] = get_args(Package)
RELEASED: tuple[Released, ...] = get_args(Released)
COMPONENTS: tuple[Component, ...] = get_args(Component)
_Version = Annotated[
    str, shaped(r"v?\d+\.\d+\.\d+", "Write it like v1.34.4."), AfterValidator(lambda it: f"v{it.removeprefix('v')}")
]


class MachineFacts(Model):
    name: Name = Field(description="The machine: a node's, or a spare one.")
    running: Annotated[list[Literal[Unit, Component]], OneOrMany] = Field(
        default=[], description="Units that are active, and components that run there and can do their work."
    )
    stopped: Annotated[list[Literal[Unit, Component]], OneOrMany] = Field(
        default=[], description="Units and components that do not run. A unit that keeps failing is not stopped."
    )
    enabled: Annotated[list[Unit], OneOrMany] = Field(default=[], description="Units that would start at boot.")
    disabled: Annotated[list[Unit], OneOrMany] = Field(default=[], description="Units that would not.")
    versions: dict[Literal[Package, Released], _Version] = Field(
        default={}, description="Of packages and components: {kubelet: v1.34.4}. The kubelet must also run in it."
    )
    held: Annotated[list[Package], OneOrMany] = Field(default=[], description="Packages that apt-mark holds.")
    sysctls: dict[Filled, Filled] = Field(default={}, description="Kernel parameters: {net.ipv4.ip_forward: 1}")
    modules: Strings = Field(default=[], description="Kernel modules that are loaded.")
    swap: bool | None = Field(default=None, description="Whether swap is on.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if both := {*self.running} & {*self.stopped} or {*self.enabled} & {*self.disabled}:
            raise ValueError(f'"{min(both)}" stands in two lists that exclude each other. Keep one.')
        return self


class MachineGoal(GoalType):
    kinds: ClassVar[Kinds] = ()

    machine: MachineFacts | None = Field(
        default=None, description="What must hold on a machine: {name: node01, running: kubelet}"
    )

    def check_sandbox(self, sandbox: Sandbox, namespace: str) -> Iterator[Verdict]:
        wanted = self.machine
        assert wanted
        if wanted.name not in sandbox.cluster.machines:
            yield unmet(NO_MACHINE, machine=wanted.name)
            return
        machine = sandbox.cluster.machines[wanted.name]
        yield from _of_programs(wanted, machine, sandbox.cluster)
        yield from _of_versions(wanted, machine, sandbox.cluster)
        yield from _of_kernel(wanted, machine)


def components_on(machine: Machine, cluster: Cluster) -> dict[str, bool]:
    """Those that run, and whether each can do its work."""
    found: dict[str, bool] = {}
    for component in cluster.control_plane.components():
        if component.machine is machine:
            found[component.program] = found.get(component.program) or component.is_working
    return found


def running_versions(machine: Machine, cluster: Cluster) -> dict[str, str]:
    components = (it for it in cluster.control_plane.components() if it.machine is machine)
    versions = {it.program: it.container.run.image.rpartition(":")[2] for it in components}
    return versions | ({"kubelet": machine.kubelet_settings.version or VERSION} if machine.is_active("kubelet") else {})


def _of_programs(wanted: MachineFacts, machine: Machine, cluster: Cluster) -> Iterator[Verdict]:
    works = components_on(machine, cluster) | {unit: True for unit in UNITS if machine.is_active(unit)}
    for name in wanted.running:
        if not works.get(name):
            yield unmet(NOT_WORKING if name in works else NOT_RUNNING, name=name, machine=machine.name)
    for name in wanted.stopped:
        if name in works or machine.unit(name).state == "auto-restart":
            yield unmet(STILL_RUNNING, name=name, machine=machine.name)
    for name in (*wanted.enabled, *wanted.disabled):
        if (is_enabled := Systemd(machine).is_enabled(name)) != (name in wanted.enabled):
            yield unmet(STILL_ENABLED if is_enabled else NOT_ENABLED, name=name, machine=machine.name)


def _of_versions(wanted: MachineFacts, machine: Machine, cluster: Cluster) -> Iterator[Verdict]:
    running = running_versions(machine, cluster) if wanted.versions else {}
    for name, version in wanted.versions.items():
        if name in PACKAGES and machine.version_of(name) != version:
            yield unmet(INSTALLED, name=name, machine=machine.name, version=machine.version_of(name))
        elif running.get(name, version) != version:
            yield unmet(RUNS_VERSION, name=name, machine=machine.name, version=running[name])
        elif name in RELEASED and name not in running:
            yield unmet(NOT_RUNNING, name=name, machine=machine.name)
    for package in wanted.held:
        if package not in machine.state.held_packages:
            yield unmet(NOT_HELD, name=package, machine=machine.name)


def _of_kernel(wanted: MachineFacts, machine: Machine) -> Iterator[Verdict]:
    for module in wanted.modules:
        if not kernel.is_loaded(machine, module):
            yield unmet(NOT_LOADED, name=module, machine=machine.name)
    for name, text in wanted.sysctls.items():
        if (value := kernel.sysctls(machine).get(name, "")).split() != text.split():
            yield unmet(PARAMETER, name=name, value=value, machine=machine.name)
    if wanted.swap not in (None, bool(machine.state.swap)):
        yield unmet(SWAP_OFF if wanted.swap else SWAP_ON, machine=machine.name)
