"""`kubectl describe job` and `cronjob`"""

from playground.machinery.clock import parse_timestamp
from playground.machinery.go.durations import human_duration
from playground.machinery.objects import Json
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.pod_template import pod_template_lines
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, optional
from playground.programs.kubectl.describe.workload import count

_INDEXES_WIDTH = 50


def describe(job: Json, surroundings: Surroundings) -> Lines:
    spec, status = job["spec"], job["status"]
    yield from text.identity(job)
    yield f"Selector:\t{text.selector(spec['selector'])}"
    yield from text.labels_and_annotations(job)
    yield from text.controlled_by(job)
    yield f"Parallelism:\t{spec['parallelism']}"
    yield f"Completions:\t{spec.get('completions', UNSET)}"
    yield f"Completion Mode:\t{spec['completionMode']}"
    yield f"Suspend:\t{text.boolean(spec['suspend'])}"
    yield f"Backoff Limit:\t{spec['backoffLimit']}"
    yield from optional("TTL Seconds After Finished", spec.get("ttlSecondsAfterFinished"))
    start, end = status.get("startTime"), status.get("completionTime")
    yield from optional("Start Time", start and text.long_time(start))
    yield from optional("Completed At", end and text.long_time(end))
    yield from optional("Duration", start and end and human_duration(parse_timestamp(end) - parse_timestamp(start)))
    yield from _deadline(spec)
    ready = f" ({status['ready']} Ready)" if "ready" in status else ""
    finished = f"{count(job, 'succeeded')} Succeeded / {count(job, 'failed')} Failed"
    yield f"Pods Statuses:\t{count(job, 'active')} Active{ready} / {finished}"
    if spec["completionMode"] == "Indexed":
        indexes = status.get("completedIndexes", NONE)
        cut = indexes.find(",", _INDEXES_WIDTH) + 1
        yield f"Completed Indexes:\t{indexes[:cut] + '...' if cut else indexes}"
    yield from pod_template_lines(spec["template"])


def describe_cron_job(cron_job: Json, surroundings: Surroundings) -> Lines:
    spec, status, job = cron_job["spec"], cron_job["status"], cron_job["spec"]["jobTemplate"]["spec"]
    yield from text.identity(cron_job)
    yield from text.labels_and_annotations(cron_job)
    yield f"Schedule:\t{spec['schedule']}"
    yield f"Concurrency Policy:\t{spec['concurrencyPolicy']}"
    yield f"Suspend:\t{spec['suspend']}"
    yield f"Successful Job History Limit:\t{spec['successfulJobsHistoryLimit']}"
    yield f"Failed Job History Limit:\t{spec['failedJobsHistoryLimit']}"
    seconds = spec.get("startingDeadlineSeconds")
    yield f"Starting Deadline Seconds:\t{UNSET if seconds is None else f'{seconds}s'}"
    yield f"Selector:\t{UNSET}"
    yield f"Parallelism:\t{job.get('parallelism', UNSET)}"
    yield f"Completions:\t{job.get('completions', UNSET)}"
    yield from _deadline(job)
    yield from pod_template_lines(job["template"])
    last = status.get("lastScheduleTime")
    yield f"Last Schedule Time:\t{text.long_time(last) if last else UNSET}"
    yield f"Active Jobs:\t{', '.join(each.get('name', '') for each in status.get('active', ())) or NONE}"


def _deadline(spec: Json) -> Lines:
    if "activeDeadlineSeconds" in spec:
        yield f"Active Deadline Seconds:\t{spec['activeDeadlineSeconds']}s"
