"""All that the simulated runtime remembers, with one dump and one load."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from playground.cluster.network.pod_files import USUAL_DNS, ClusterDns
from playground.cluster.node.images.stores import EngineState
from playground.cluster.node.machines.machine import Machines
from playground.cluster.node.runtime.disks import Disks
from playground.host.host import Disk
from playground.host.processes.state import Demand, Process
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json
from playground.machinery.records import Records
from playground.machinery.responses import LogLine

FIRST_BACK_OFF_MS = 10 * SECOND_MS
LONGEST_BACK_OFF_MS = 300 * SECOND_MS


class VolumePlace(NamedTuple):
    disk: str
    folder: str


@dataclass(slots=True)
class RunningServer:
    since_ms: int
    index: int | None = None
    """Among the image's servers. None for a port that a program such as `nc -l` opened."""
    argv: list[str] = field(default_factory=list)
    """Empty for the image's own command."""
    ports: list[int] | None = None
    """None for a stand-in whose container declares no port: it listens on all."""
    root: str = ""
    routes: list[Json] = field(default_factory=list)
    """From its configuration, in the place of the image's."""
    requests: int = 0
    daemon: str = ""
    """Its name in `DAEMONS`, if it is one."""
    config: str = ""
    """What a daemon has read, in a form of its own."""
    is_waiting: bool = False
    """For the right to list what it serves."""
    task: int = 0
    """The one of the container's process that opened it, if any."""
    ends_after_one: bool = False
    address: str = ""
    """Empty for all."""
    settings: Json = field(default_factory=dict)
    """What a component of the control plane has read from its files. Replaced whole."""
    pid: int = 0
    """0 for the container's own command."""


@dataclass(slots=True)
class Probe:
    ok: bool = False
    """The result that counts, which changes once a streak reaches its threshold."""
    passed: bool | None = None
    """The last attempt's."""
    streak: int = 0
    turns: int = 0
    """Attempts since something in the pod last changed."""
    due_ms: int | None = None


@dataclass(slots=True)
class Repeat:
    """A line that a probe left in the log, and would have left again at each turn of its rest."""

    kind: str
    line: LogLine
    period_ms: int
    until_ms: int | None = None


@dataclass(slots=True)
class Ending:
    exit_code: int
    reason: str
    at_ms: int
    message: str = ""


@dataclass(slots=True)
class Hook:
    """A `postStart` or `preStop` under way."""

    name: str
    process: Process | None = None
    until_ms: int = 0
    """Of one that only sleeps."""
    output: str = ""
    failure: str = ""


@dataclass(slots=True)
class ContainerRun:
    """A container from one start to its end."""

    image: str
    started_ms: int
    env: dict[str, str] = field(default_factory=dict)
    """What its spec declared, as of the start."""
    pinned: dict[str, VolumePlace] = field(default_factory=dict)
    """The volumes mounted with a `subPath`, which see no update."""
    disk: Disk = field(default_factory=Disk)
    process: Process | None = None
    servers: list[RunningServer] = field(default_factory=list)
    probes: dict[str, Probe] = field(default_factory=dict)
    log: list[LogLine] = field(default_factory=list)
    """Without its servers' start-up lines, which are worked out when asked for."""
    repeats: list[Repeat] = field(default_factory=list)
    line_is_open: bool = False
    rotated: bool = False
    rolls: int = 0
    exit: int | None = None
    """Set from outside its process, for the kubelet to find."""
    hook: Hook | None = None
    stop_by_ms: int | None = None
    """The end of its grace period, until it has had its stop signal."""
    kill_ms: int | None = None
    """Set with that signal."""
    resources: Json | None = None
    """What it still runs with, after a resize that needs a restart."""
    kept_resources: Json | None = None
    """The same while it uses more memory than a resize would leave it."""
    guests: dict[str, list[Demand]] = field(default_factory=dict)
    """By their pids, what the processes that `exec` has started ask for, if anything."""
    replaced: bool = False
    """It is started again whatever the restart policy."""
    stopped_for: str = ""
    """The probe or hook whose failure ended it. Events cannot tell, as their recorder drops repeats."""
    ended: Ending | None = None
    image_id: str = ""
    """Of an image that was built or pushed in the sandbox."""

    @property
    def is_stopping(self) -> bool:
        return self.stop_by_ms is not None or self.kill_ms is not None


@dataclass(slots=True)
class WaitingReason:
    reason: str
    message: str


def doubled(back_off_ms: int, first_ms: int = FIRST_BACK_OFF_MS, longest_ms: int = LONGEST_BACK_OFF_MS) -> int:
    return min(back_off_ms * 2 or first_ms, longest_ms)


@dataclass(slots=True)
class BackOff:
    back_off_ms: int = 0
    again_ms: int = 0

    def lengthen(self, now_ms: int, first_ms: int = FIRST_BACK_OFF_MS, longest_ms: int = LONGEST_BACK_OFF_MS) -> None:
        self.back_off_ms = doubled(self.back_off_ms, first_ms, longest_ms)
        self.again_ms = now_ms + self.back_off_ms


@dataclass(slots=True)
class ContainerState:
    image: str = ""
    """The one that the back-offs are for."""
    run: ContainerRun | None = None
    previous: ContainerRun | None = None
    restarts: int = 0
    waiting: WaitingReason | None = None
    """What its status shows."""
    failure: WaitingReason | None = None
    """Of the last attempt to start it, which its status shows from the next attempt on."""
    failed_attempts: int = 0
    pull: BackOff = field(default_factory=BackOff)
    back_off_ms: int = 0
    due_ms: int | None = None
    """While it does not run, when to look again."""


@dataclass(slots=True)
class PodRecord:
    uid: str
    containers: dict[str, ContainerState] = field(default_factory=dict)
    volumes: dict[str, VolumePlace] = field(default_factory=dict)
    disks: list[str] = field(default_factory=list)
    """Those that count it among their users."""
    topics: list[str] = field(default_factory=list)
    """What it watches."""
    news: bool = False
    """Something other than its spec calls for another look."""
    refresh_ms: int | None = None
    """When its volumes are brought up to date."""
    passed: int = 0
    """How many init containers have let the next one start, which it does at `gate_ms`."""
    gate_ms: int = 0
    """Also when the kubelet will have seen that the last container of a stopping pod has ended."""
    mounts: BackOff = field(default_factory=BackOff)
    failure: WaitingReason | None = None
    """Why the kubelet stops the pod, and reports it as Failed."""
    allocated: dict[str, Json] = field(default_factory=dict)
    """By container, the resources that it keeps until a resize is granted."""
    cluster_dns: list[str] | None = None
    """Its kubelet's domain and then its name servers, as of the pod's start, unless they were the usual ones."""
    interfaces: dict[str, list[str]] = field(default_factory=dict)
    """The addresses that `ip` has added, by interface. One that is neither `lo` nor `eth0` is a dummy."""

    @property
    def dns(self) -> ClusterDns:
        return ClusterDns(tuple(self.cluster_dns[1:]), self.cluster_dns[0]) if self.cluster_dns else USUAL_DNS

    def live_runs(self) -> Iterator[tuple[str, ContainerRun]]:
        """By the names of the running containers."""
        return ((name, it.run) for name, it in self.containers.items() if it.run and not it.run.ended)


@dataclass
class RuntimeState:
    images: Sequence[Json]
    """A lesson's additions to the catalogue."""
    pods: Records[PodRecord]
    disks: Disks
    watchers: dict[str, Sequence[str]]
    """By topic, the keys of the pods to look at when it changes. Each list is replaced whole."""
    pulled: dict[str, Sequence[str]]
    """By node, its images. Each list is replaced whole."""
    engines: EngineState
    urls: Mapping[str, str]
    """The files that a lesson declares, by their addresses."""

    @classmethod
    def new(cls, images: Sequence[Json], urls: Mapping[str, str], machines: Machines) -> Self:
        return cls(images, Records(PodRecord, {}), Disks({}, machines), {}, {}, EngineState.load({}), urls)

    @property
    def revision(self) -> int:
        """Rises with every change since the load. `watchers` and `pulled` change only along with a pod."""
        return self.pods.revision() + self.disks.revision() + self.engines.revision()

    def dump(self) -> Json:
        """A pod's or disk's data is the same object until it changes, and must not be changed."""
        pods, disks, watchers, pulled = self.pods.dump(), self.disks.dump(), dict(self.watchers), dict(self.pulled)
        outside = {"engines": self.engines.dump(), "urls": self.urls}
        return {"images": self.images, "pods": pods, "disks": disks, "watchers": watchers, "pulled": pulled} | outside

    @classmethod
    def load(cls, data: Json, machines: Machines) -> Self:
        pods, disks = Records(PodRecord, data["pods"]), Disks(data["disks"], machines)
        engines = EngineState.load(data["engines"])
        return cls(data["images"], pods, disks, dict(data["watchers"]), dict(data["pulled"]), engines, data["urls"])

    def watch(self, key: str, topic: str) -> None:
        if topic not in (topics := self.pods[key].topics):
            topics.append(topic)
            self.watchers[topic] = [*self.watchers.get(topic, ()), key]

    def forget(self, key: str) -> None:
        for topic in self.pods.pop(key).topics:
            self.watchers[topic] = [other for other in self.watchers[topic] if other != key]
            if not self.watchers[topic]:
                del self.watchers[topic]
