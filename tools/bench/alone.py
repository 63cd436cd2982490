"""One learner on an idle server, against the real control plane."""

import asyncio
import json
import re
import time
from statistics import median

from playground.course.format.lesson import Lesson
from tools.bench import reference, script
from tools.bench.client import Page
from tools.bench.report import duration, say, say_against_real
from tools.serving import serving

# These need no running container, which the reference cluster lacks.
LESSONS = ("annotations", "manifests", "selectors-and-namespaces", "taints-and-tolerations")
# A command that waits would time the pods and not kubectl.
WAITS = re.compile(r"\b(wait|delete|drain|sleep|status|replace)\b")
THINKING_SECONDS = 0.3
REPEATS = 5
NEW_SANDBOXES = 20
NODES = ["controlplane", *(f"node{number:02}" for number in range(1, 50))]


async def commands() -> None:
    ours, real, starts = [], [], []
    with serving() as server:
        for lesson in (script.lessons()[slug] for slug in LESSONS):
            typed, before = script.typed_in(lesson), script.preparation(lesson)
            seconds = await _play(server.url, lesson)
            timings = reference.measure(lesson.cluster.nodes, [*before, *(it.text for it in typed)])
            starts += [timings.start_seconds] if timings else []
            for index, it in enumerate(typed):
                is_alike = not timings or timings.statuses[len(before) + index] == it.status
                if it.text.startswith("kubectl") and not WAITS.search(it.text) and is_alike:
                    ours.append(seconds[index])
                    real += [timings.seconds[len(before) + index]] if timings else []
        new = [await _first_answer(server.url) for _ in range(NEW_SANDBOXES)]
    say_against_real(f"A command, median of {len(ours)}", median(ours), median(real) if real else None, 5)
    say_against_real("A new sandbox, to its first answer", median(new), median(starts) if starts else None, 100)


async def _play(url: str, lesson: Lesson) -> list[float]:
    seconds = []
    async with Page(url, path=script.path_of(lesson)) as page:
        await page.open()
        for typed in script.typed_in(lesson):
            await page.send(type="turn", step=typed.step_id)
            # Pods get the time to start that a reader would give them, and a command that waits is played to its end.
            await page.send(type="skip", seconds=5)
            await asyncio.sleep(THINKING_SECONDS)
            seconds.append(await page.time(typed.text))
    return seconds


async def _first_answer(url: str) -> float:
    async with Page(url) as page:
        started = time.perf_counter()
        await page.open()
        await page.run("kubectl get nodes")
        return time.perf_counter() - started


async def pods() -> None:
    with serving() as server:
        few = [await _roll_out(server.url, 50) for _ in range(REPEATS)]
        many = [await _roll_out(server.url, 500) for _ in range(REPEATS)]
    timings = reference.measure(NODES, [_deployment(500)])
    computed, shown = map(median, zip(*many, strict=True))
    base = median(seconds for seconds, _ in few)
    say_against_real("500 pods on 50 nodes, until all run", computed, timings.seconds[0] if timings else None, 5)
    say("The same, played at the pace of the page", duration(shown))
    say("Against 50 pods", f"{duration(base)}, so {computed / base:.1f} times (target 15)", computed / base <= 15)


async def _roll_out(url: str, replicas: int) -> tuple[float, float]:
    """Until the rollout is computed and saved, and until the page has played it."""
    async with Page(url) as page:
        await page.open()
        await page.run("; ".join(f"node add {name}" for name in NODES[3:]))
        await page.send(type="skip", seconds=60)
        await page.run("true")
        started, end = time.perf_counter(), page.expect("successfully rolled out")
        computed = await page.time(_deployment(replicas))
        await end
        return computed, time.perf_counter() - started


def _deployment(replicas: int) -> str:
    labels = {"app": "web"}
    term = {"labelSelector": {"matchLabels": labels}, "topologyKey": "kubernetes.io/hostname"}
    apart = {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "podAffinityTerm": term}]}
    pod = {"affinity": {"podAntiAffinity": apart}, "containers": [{"name": "web", "image": "nginx"}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    manifest = json.dumps({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec})
    return f"echo '{manifest}' | kubectl apply -f - && kubectl rollout status deployment/web"
