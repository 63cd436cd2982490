"""One run of `etcdctl` or `etcdutl`: its flags, its errors and its output."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from playground.host.call import ProgramCall
from playground.programs.cobra import Command, choose
from playground.programs.kubectl.flags import Flag, FlagError, Flags

VERSION = "3.6.5"
INTERRUPTED, BAD_ARGUMENTS = 5, 128
WRITE_OUT = Flag("write-out", "The format: simple, table or json.", short="w", default="simple")


class EtcdError(Exception):
    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class EtcdCall:
    program: ProgramCall
    flags: Flags
    args: list[str]

    def out(self, *lines: str) -> None:
        self.program.out("".join(f"{line}\n" for line in lines))

    def log(self, level: str, caller: str, message: str, **fields: object) -> None:
        moment = f"{datetime.fromtimestamp(self.program.now_ms / 1000, UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
        named = {name.replace("_", "-"): value for name, value in fields.items()}
        self.program.err(compact({"level": level, "ts": moment, "caller": caller, "msg": message} | named) + "\n")

    def read(self, path: str, status: int = 1, verb: str = "open") -> bytes:
        try:
            return self.program.files.read(path)
        except OSError as error:
            raise EtcdError(
                f"{verb if isinstance(error, FileNotFoundError) else 'open'} {path}: {reason(error)}", status
            ) from None

    def show(self, header: Sequence[str], rows: Sequence[Sequence[object]], data: object) -> None:
        cells = [[str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in row] for row in rows]
        match self.flags["write-out"]:
            case "simple":
                self.out(*(", ".join(row) for row in cells))
            case "table":
                self.out(*_table(header, cells))
            case _:
                self.out(compact(data))


def run(root: Command[EtcdCall], call: ProgramCall) -> int:
    try:
        chosen = choose(root, call.args)
        if chosen.flags["help"] or not chosen.command.run:
            call.out(chosen.help)
            return 0
        _take_environment(call, chosen.flags, root)
        if (form := chosen.flags["write-out"]) not in (
            "simple",
            "table",
            "json",
            *["fields"] * (chosen.command.name == "get"),
        ):
            is_known = form in ("fields", "protobuf")
            raise EtcdError(f"--write-out={form} is not simulated here" if is_known else "unsupported output format", 4)
        return chosen.command.run(EtcdCall(call, chosen.flags, chosen.args)) or 0
    except (FlagError, EtcdError) as error:
        call.err(f"Error: {error}\n")
        return error.status if isinstance(error, EtcdError) else 1


def _take_environment(call: ProgramCall, flags: Flags, root: Command[EtcdCall]) -> None:
    for flag in root.flags:
        name = f"{root.name}_{flag.name}".upper().replace("-", "_")
        if text := call.env.get(name):
            if flags.given(flag.name):
                why = (
                    "is shadowed by corresponding command-line flag (either unset environment variable or disable flag)"
                )
                raise EtcdError(f'conflicting environment variable "{name}" {why}')
            flags.set(flag, text)


def reason(error: OSError) -> str:
    return (error.strerror or "").lower()


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def size_of(count: int) -> str:
    amount, unit = (count / 1e6, "MB") if count >= 1e6 else (count / 1e3, "kB")
    return f"{amount:.{int(amount < 10)}f} {unit}"


def _table(header: Sequence[str], rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    titles = [f"{title:^{width}}" for title, width in zip(header, widths, strict=True)]
    body = [[cell.rjust(width) for cell, width in zip(row, widths, strict=True)] for row in rows]
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (titles, *body))
    return [rule, first, rule, *rest, rule]
