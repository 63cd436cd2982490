"""`base64`, the checksums and `wc`, to all of which each byte counts."""

import binascii
import hashlib
import re

from playground.host.call import ProgramCall
from playground.host.filler import length_of
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.operands import Operands, parse_size, read_operand

_WHOLE_GROUPS = re.compile(rb"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?")
_SUM_LINE = re.compile(r"([0-9a-fA-F]+) [ *]?(.+)")


def base64(call: ProgramCall) -> int:
    options, paths = parse_options(call, "diw:", {"decode": "d", "ignore-garbage": "i", "wrap=": "w"})
    if len(paths) > 1:
        raise ProgramError(f"extra operand ‘{paths[1]}’\nTry 'base64 --help' for more information.")
    if (width := parse_size(options.get("w", "76"))) is None:
        raise ProgramError(f"invalid wrap size: ‘{options['w']}’")
    content = read_operand(call, paths[0] if paths else "-")
    if "d" not in options:
        text = binascii.b2a_base64(content, newline=False).decode()
        call.out("".join(f"{text[at : at + width]}\n" for at in range(0, len(text), width)) if width else text)
        return 0
    content, at = re.sub(rb"[^A-Za-z0-9+/=]" if "i" in options else rb"\n", b"", content), 0
    decoded = []
    while (found := _WHOLE_GROUPS.match(content, at)) and found[0]:
        decoded.append(binascii.a2b_base64(found[0]))
        at = found.end()
    # It prints all that it could decode, as with a token's payload, which has no padding.
    last = re.match(rb"[A-Za-z0-9+/]{2,3}", content[at : at + 3])
    call.out_bytes(b"".join(decoded) + (binascii.a2b_base64(last[0] + b"==") if last else b""))
    if at < len(content):
        raise ProgramError("invalid input")
    return 0


def checksum(call: ProgramCall) -> int:
    long = {"check": "c", "binary": "b", "text": "t", "quiet": "quiet", "status": "status"}
    options, paths = parse_options(call, "cbta:" if call.name == "shasum" else "cbt", long)
    algorithm = f"sha{options.get('a', 1)}" if call.name == "shasum" else call.name.removesuffix("sum")
    if algorithm not in hashlib.algorithms_guaranteed or "shake" in algorithm:
        raise ProgramError("Unrecognized algorithm")
    operands = Operands(call, paths)
    for path, content in operands:
        if "c" in options:
            operands.status |= _check(call, algorithm, path, content.decode(errors="replace"), options)
        else:
            call.out(f"{hashlib.new(algorithm, content).hexdigest()} {'*' if 'b' in options else ' '}{path}\n")
    return operands.status


def _check(call: ProgramCall, algorithm: str, path: str, text: str, options: dict[str, str]) -> int:
    size, wrong, unread = 2 * hashlib.new(algorithm).digest_size, 0, 0
    listed = [
        found.groups() for found in map(_SUM_LINE.fullmatch, text.splitlines()) if found and len(found[1]) == size
    ]
    if not listed:
        raise ProgramError(
            f"{path if path != '-' else repr('standard input')}: no properly formatted checksum lines found"
        )
    for wanted, name in listed:
        try:
            verdict = "OK" if hashlib.new(algorithm, call.files.read(name)).hexdigest() == wanted.lower() else "FAILED"
        except OSError as error:
            call.err(f"{call.name}: {name}: {error.strerror}\n")
            verdict, unread = "FAILED open or read", unread + 1
        wrong += verdict == "FAILED"
        if "status" not in options and not (verdict == "OK" and "quiet" in options):
            call.out(f"{name}: {verdict}\n")
    for count, thing, problem in (
        (unread, "listed file", "could not be read"),
        (wrong, "computed checksum", "did NOT match"),
    ):
        if count and "status" not in options:
            call.err(f"{call.name}: WARNING: {count} {thing}{'s' * (count > 1)} {problem}\n")
    return int(bool(wrong or unread))


def wc(call: ProgramCall) -> int:
    long = {"lines": "l", "words": "w", "chars": "m", "bytes": "c", "max-line-length": "L"}
    options, paths = parse_options(call, "lwmcL", long)
    letters, operands, rows, size = [it for it in "lwmcL" if it in (options or "lwc")], Operands(call, paths), [], 0
    operands.as_stored = letters == ["c"]
    for path, content in operands:
        rows.append(([_count(letter, content) for letter in letters], f" {path}" if paths else ""))
        size += length_of(content)
    if len(paths) > 1:
        totals = [(max if it == "L" else sum)([0, *(row[at] for row, _ in rows)]) for at, it in enumerate(letters)]
        rows.append((totals, " total"))
    width = 1 if len(letters) == len(rows) == 1 else 7 if "-" in (paths or "-") else len(str(size))
    if call.host.dialect == "busybox":
        width = 1 if len(letters) == len(rows) == 1 else 9
    call.out("".join(" ".join(f"{count:{width}}" for count in counts) + f"{name}\n" for counts, name in rows))
    return operands.status


def _count(letter: str, content: bytes) -> int:
    if letter == "c":
        return length_of(content)
    match letter:
        case "l":
            return content.count(b"\n")
        case "w":
            return len(content.split())
        case "m":
            return len(content.decode(errors="ignore"))
        case "L":
            return max(map(len, content.decode(errors="ignore").expandtabs().split("\n")))
    return len(content)
