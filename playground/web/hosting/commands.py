"""The commands of `kube-playground` that look after an installation."""

from argparse import Namespace

from django.core.management import call_command

from playground.web.hosting.startup import migrate, run_command


def run(options: Namespace) -> int:
    # A backup made just before an upgrade must not migrate, and a restore may be mending a broken database.
    return run_command(lambda: _dispatch(options), prepared=options.command == "prune")


def _dispatch(options: Namespace) -> None:
    from playground.web.hosting import backups, pruning, secret  # Models need Django to be set up.

    match options.command:
        case "backup":
            backups.back_up(options.file)
        case "restore":
            backups.restore(options.file)
        case "prune":
            pruning.prune(options.days, dry_run=options.dry_run)
        case "check":
            call_command("check", deploy=options.deploy, fail_level="WARNING")
        case "forget-key":
            migrate()
            secret.forget_key()
