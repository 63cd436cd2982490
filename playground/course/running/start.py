"""The sandbox in which a lesson begins."""

from playground.cluster.apiserver.request import SETUP, Request
from playground.cluster.cluster import DEFAULT_NODES, Cluster
from playground.cluster.install.ingress import install_ingress, install_load_balancers
from playground.course.format.charts import served_files
from playground.course.format.lesson import Lesson
from playground.course.format.spec import ClusterSpec
from playground.course.running.watches import begin_step
from playground.insight.why_command import why_command
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.clock import SECOND_MS
from playground.sandbox.inputs import Line
from playground.sandbox.outcome import Outcome
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox

_SETTLING_MS = 10 * SECOND_MS
_CONTINUATION_PROMPT = "> "
_ANY_TIME_MS = 1_767_225_600_000
_RESET = "kubeadm reset --force; rm -f /etc/cni/net.d/* /root/.kube/config; systemctl start kubelet"
_COMMON_WORK = """\
kubectl create deployment web --image=nginx --dry-run=client -o yaml | kubectl apply -f -
kubectl expose deployment web --port=80; kubectl rollout status deployment web
kubectl get all; kubectl describe pods; kubectl exec deployment/web -- curl -s web
"""


class LessonCommandError(Exception):
    """One of a lesson's own commands did not do what the lesson relies on."""


class SetupError(LessonCommandError):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index

    def __str__(self) -> str:
        return str(self.args[0])


def start_sandbox(lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits = DEFAULT_LIMITS) -> Sandbox:
    """Without a lesson, the free sandbox. Set-up takes time, so the clock may end later than `now_ms`."""
    return set_up(lesson, new_cluster(lesson, seed=seed, now_ms=now_ms, limits=limits))


def new_cluster(lesson: Lesson | None, *, seed: int, now_ms: int, limits: Limits) -> Cluster:
    """Of the lesson, only its nodes, images and urls count."""
    nodes = lesson.cluster.nodes if lesson else DEFAULT_NODES
    images = [image.model_dump(exclude_defaults=True) for image in lesson.images] if lesson else []
    runtime = simulated(images, lesson.urls if lesson else {})
    return Cluster.new(nodes, seed=seed, now_ms=now_ms, system_pods=True, limits=limits, runtime=runtime)


def set_up(lesson: Lesson | None, cluster: Cluster) -> Sandbox:
    if not lesson or lesson.cluster.ingress:
        install_ingress(cluster.manager)
    if lesson and lesson.cluster.load_balancers:
        install_load_balancers(cluster.manager)
    sandbox = Sandbox.new(cluster, lesson.files | served_files(lesson.charts) if lesson else {})
    if lesson and (lesson.cluster.spare or lesson.cluster.bare):
        _prepare_machines(sandbox, lesson.cluster)
    if lesson and lesson.cluster.setup:
        for index, command in enumerate(lesson.cluster.setup):
            try:
                run_command(sandbox, command, SETUP)
            except LessonCommandError as error:
                raise SetupError(str(error), index) from None
        if sandbox.terminal().outer:
            problem = 'The set-up ends in a shell that ssh or sudo has opened. Leave it with "exit".'
            raise SetupError(problem, len(lesson.cluster.setup) - 1)
        sandbox.advance_to(sandbox.cluster.now_ms + _SETTLING_MS)
        sandbox.terminal().history.clear()
    if lesson:
        begin_step(lesson, sandbox, lesson.steps[0].id)
    return sandbox


def _prepare_machines(sandbox: Sandbox, spec: ClusterSpec) -> None:
    cluster = sandbox.cluster
    if spec.bare:
        resets = (f"ssh {name} sudo sh -c \"'{_RESET}'\"" for name in reversed(spec.nodes))
        sandbox.run_script("\n".join([*resets, "rm ~/.kube/config"]), SETUP)
        # No API server could tell of them any more, but the diagram and the goals would.
        for kind in ("DaemonSet", "Deployment", "ReplicaSet", "Pod", "Node"):
            for obj in list(cluster.store.of_kind(kind).values()):
                cluster.store.remove(obj, Request("node", cause=SETUP))
    for name in spec.spare:
        sandbox.run_script(f"node add {name} --bare", SETUP)
    cluster.manager.settle()
    sandbox.terminal().history.clear()


def warm_up() -> None:
    """Runs common commands once, so that no learner's command waits for imports and caches."""
    sandbox = start_sandbox(None, seed=0, now_ms=_ANY_TIME_MS)
    sandbox.run_script(_COMMON_WORK)
    Sandbox.load(sandbox.dump())


def run_command(sandbox: Sandbox, command: str, command_id: str, status: int = 0, *, fixes: bool = True) -> Outcome:
    """Run a command that must end by itself, with the given exit status."""
    commands = {"why": why_command(with_fixes=fixes)}
    outcome = sandbox.run(
        sandbox.cluster.now_ms, Line(command), command_id, commands=commands, for_author=command_id == SETUP
    )
    if sandbox.terminal().foreground:
        raise LessonCommandError("The command waits for the learner. Use one that ends by itself.")
    if sandbox.terminal().prompt == _CONTINUATION_PROMPT:
        raise LessonCommandError("The command is incomplete. Close its quotes, brackets and here-documents.")
    if outcome.status != status:
        raise LessonCommandError(f"The command exits with {outcome.status}, not {status}. {quote_output(outcome)}")
    return outcome


def quote_output(outcome: Outcome) -> str:
    lines = (outcome.stdout + outcome.stderr).splitlines()
    if not lines:
        return "It printed nothing."
    return "It printed:" + "".join(f"\n    {line[:300]}" for line in lines[:20])
