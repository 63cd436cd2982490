import re
from collections.abc import Iterable

from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.job.validation import set_template_defaults, validate_job_spec
from playground.cluster.kinds.podspec.warnings import pod_warnings
from playground.cluster.kinds.workload import TEMPLATE_COLUMNS, template_cells
from playground.machinery import field
from playground.machinery.cron import ScheduleError, find_zone, parse_schedule
from playground.machinery.field import Errors, invalid, non_negative
from playground.machinery.go.durations import age
from playground.machinery.metadata import name_warnings, shown_selector
from playground.machinery.objects import Json, name_of

_LONGEST_NAME = 52
_ZONE_PART = re.compile(r"(?!\.\.?$|-)[A-Za-z.\-_0-9+]{1,14}")


class CronJob(Strategy):
    columns = columns(
        "NAME", "SCHEDULE", "TIMEZONE", "SUSPEND", "ACTIVE", "LAST SCHEDULE", "AGE", wide=TEMPLATE_COLUMNS
    )
    subresources = ("status",)
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec, last = obj["spec"], obj["status"].get("lastScheduleTime")
        return [
            name_of(obj),
            spec["schedule"],
            spec.get("timeZone", NONE),
            str(spec["suspend"]),
            str(len(obj["status"].get("active", ()))),
            age(last, now_ms) if last else NONE,
            age_of(obj, now_ms),
            *template_cells(spec["jobTemplate"]),
        ]

    def set_defaults(self, obj: Json) -> None:
        limits = {"successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 1}
        obj["spec"] = {"concurrencyPolicy": "Allow", "suspend": False} | limits | obj["spec"]
        set_template_defaults(obj["spec"]["jobTemplate"]["spec"])

    def validate(self, obj: Json) -> Errors:
        spec, name = obj["spec"], obj["metadata"].get("name", "")
        yield from _validate_schedule(spec)
        yield from non_negative("spec.startingDeadlineSeconds", spec.get("startingDeadlineSeconds"))
        if "timeZone" in spec and (why := _zone_error(spec["timeZone"])):
            yield invalid("spec.timeZone", spec["timeZone"], why)
        yield from field.one_of("spec.concurrencyPolicy", spec["concurrencyPolicy"], ("Allow", "Forbid", "Replace"))
        job, path = spec["jobTemplate"]["spec"], "spec.jobTemplate.spec"
        yield from validate_job_spec(job, path)
        if "selector" in job:
            yield invalid(f"{path}.selector", shown_selector(job["selector"]), "`selector` will be auto-generated")
        if job.get("manualSelector"):
            yield field.unsupported(f"{path}.manualSelector", True, ("nil", "false"))
        for key in ("successfulJobsHistoryLimit", "failedJobsHistoryLimit"):
            yield from non_negative(f"spec.{key}", spec[key])
        if len(name) > _LONGEST_NAME:
            yield invalid("metadata.name", name, f"must be no more than {_LONGEST_NAME} characters")

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        if old is None:
            yield from name_warnings(obj, "Pod names and hostnames")
        if old is None or obj["spec"]["jobTemplate"] != old["spec"]["jobTemplate"]:
            yield from pod_warnings(obj["spec"]["jobTemplate"]["spec"]["template"], "spec.jobTemplate.spec.template.")


def _validate_schedule(spec: Json) -> Errors:
    if not (schedule := spec["schedule"]):
        yield field.required("spec.schedule")
        return
    try:
        parse_schedule(schedule)
    except ScheduleError as error:
        yield invalid("spec.schedule", schedule, str(error))
    if "TZ" in schedule:
        yield invalid("spec.schedule", schedule, "cannot use TZ or CRON_TZ in schedule, use timeZone field instead")


def _zone_error(name: str) -> str:
    if not name:
        return "timeZone must be nil or non-empty string"
    if not all(map(_ZONE_PART.fullmatch, name.split("/"))):
        return f"unknown time zone {name}"
    if name.lower() == "local":
        return "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones"
    try:
        find_zone(name)
    except ScheduleError as error:
        return str(error)
    return ""
