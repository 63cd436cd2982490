"""kubectl create job and cronjob"""

from playground.machinery.objects import Json, annotations_of, labels_of, name_of, uid_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target, select

IMAGE = Flag("image", "The image to run.")


def create_job(call: KubectlCall) -> None:
    job, source = new_object(call, "Job"), call.flags["from"]
    if bool(call.flags["image"]) == bool(source):
        raise KubectlError("either --image or --from must be specified")
    if not source:
        job["spec"] = _job_spec(call, "Never")
    elif call.args[1:]:
        raise KubectlError("cannot specify --from and command")
    else:
        select(call, [source]).visit(lambda target: _copy_template(job, target))
    submit(call, job, failure="failed to create job")


def create_cron_job(call: KubectlCall) -> None:
    call.require_flags("image", "schedule")
    cron_job = new_object(call, "CronJob")
    spec = _job_spec(call, call.flags["restart"] or "OnFailure")
    template = {"metadata": {"name": name_of(cron_job)}, "spec": spec}
    cron_job["spec"] = {"schedule": call.flags["schedule"], "jobTemplate": template}
    submit(call, cron_job, failure="failed to create cronjob")


def _job_spec(call: KubectlCall, restart_policy: str) -> Json:
    container = {"name": call.args[0], "image": call.flags["image"], "command": call.args[1:]}
    return {"template": {"spec": {"containers": [container], "restartPolicy": restart_policy}}}


def _copy_template(job: Json, source: Target) -> None:
    if source.kind != "CronJob":
        raise KubectlError(f"unknown object type *v1.{source.kind}")
    template = source.obj["spec"]["jobTemplate"]
    owner = {"apiVersion": "batch/v1", "kind": "CronJob", "name": source.name, "uid": uid_of(source.obj)}
    job["metadata"] |= {
        "annotations": {"cronjob.kubernetes.io/instantiate": "manual"} | annotations_of(template),
        "labels": labels_of(template),
        "ownerReferences": [owner | {"controller": True}],
    }
    job["spec"] = template["spec"]


JOB = KubectlCommand(
    "job",
    "Create a task that runs to its end",
    create_job,
    usage="NAME --image=image [--from=cronjob/name] -- [COMMAND] [args...]",
    examples=[
        ("Run a command once", "kubectl create job hello --image=busybox -- echo hello"),
        ("Run a CronJob's task now", "kubectl create job backup-now --from=cronjob/backup"),
    ],
    flags=[*GENERATOR_FLAGS, IMAGE, Flag("from", "The CronJob whose template is used, as cronjob/NAME.")],
)
CRON_JOB = KubectlCommand(
    "cronjob",
    "Create a Job that runs on a schedule",
    create_cron_job,
    usage="NAME --image=image --schedule='0/5 * * * ?' -- [COMMAND] [args...]",
    description="A schedule has five fields: minute, hour, day of the month, month, and day of the week.",
    examples=[
        (
            "Print the date every five minutes",
            "kubectl create cronjob tick --image=busybox --schedule='*/5 * * * *' -- date",
        ),
    ],
    flags=[
        *GENERATOR_FLAGS,
        IMAGE,
        Flag("restart", "The pods' restart policy: OnFailure or Never."),
        Flag("schedule", "When to run, in cron's notation."),
    ],
    aliases=["cj"],
)
