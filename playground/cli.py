"""The `kube-playground` command."""

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments or arguments[0].startswith(("--host", "--port")):
        arguments.insert(0, "serve")
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A message may quote Korean to a console that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(10_000)  # Starting makes many objects and little garbage.
    # Each command imports only its own layers, so that `replay` starts without Django.
    if options.command == "replay":
        from playground.sandbox.replay import replay

        if isinstance(sys.stdin, io.TextIOWrapper):  # JSON is UTF-8, while Windows assumes a code page.
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        return replay(sys.stdin, sys.stdout)
    if options.command == "check-lessons":
        from playground.course.checking.check_lessons import check_lessons

        return check_lessons(options.folders, sys.stdout)
    if options.command == "new-lesson":
        from playground.course.format.scaffold import new_lesson

        return new_lesson(options.folder, sys.stdout, sys.stderr)
    if options.command in ("backup", "check", "forget-key", "prune", "restore"):
        from playground.web.hosting.commands import run

        return run(options)
    if options.command in ("add-instructor", "reset-password"):
        from playground.web.hosting.startup import run_command

        return run_command(lambda: _change_account(options))
    from playground.web.server import serve

    return serve(options.host, options.port)


def _change_account(options: argparse.Namespace) -> None:
    from playground.web.accounts.command import add_instructor, reset_password  # Models need Django to be set up.

    (add_instructor if options.command == "add-instructor" else reset_password)(options.name, options.url)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kube-playground", description="Learn Kubernetes on a simulated cluster.")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="serve the playground (the default)")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, help="the port, or 0 for any free one (default: %(default)s)")
    commands.add_parser("replay", help="answer requests from standard input, one JSON object a line")
    check = commands.add_parser("check-lessons", help="play lessons and report what is wrong with them")
    check.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="by default the built-in course")
    new = commands.add_parser("new-lesson", help="write a small working lesson to start from")
    new.add_argument("folder", type=Path, metavar="FOLDER", help="its name is the lesson's address")
    instructor = commands.add_parser("add-instructor", help="make an instructor, and print a link to set the password")
    password = commands.add_parser("reset-password", help="print a link that sets an account's password")
    for account in (instructor, password):
        account.add_argument("name", metavar="NAME", help="the user name")
        account.add_argument("--url", default="", help="the server's address, if PLAYGROUND_URL does not give it")
    _add_hosting_commands(commands)
    return parser


def _add_hosting_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    check = commands.add_parser("check", help="run Django's checks on the settings")
    check.add_argument("--deploy", action="store_true", help="also those for a server on the internet")
    backup = commands.add_parser("backup", help="copy the SQLite database to a new file, even while serving")
    backup.add_argument("file", type=Path, metavar="FILE")
    restore = commands.add_parser("restore", help="put a backup in the SQLite database's place")
    restore.add_argument("file", type=Path, metavar="FILE")
    prune = commands.add_parser("prune", help="delete old anonymous sandboxes")
    prune.add_argument("--days", type=int, default=90, help="how long they have been idle (default: %(default)s)")
    prune.add_argument("--dry-run", action="store_true", help="only count")
    commands.add_parser("forget-key", help="let the next server use a new secret key, which signs everybody out")
