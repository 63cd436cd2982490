"""`openssl rand`, `base64` and `dgst`."""

import base64
import binascii
import hashlib
import hmac

from playground.programs.openssl.command import Command, Failure, open_errors, unsimulated

HASHES = {"md5": "MD5", "sha1": "SHA1", **{f"sha{size}": f"SHA2-{size}" for size in (224, 256, 384, 512)}}
MOST_RANDOM_BYTES = 2**20


def rand(command: Command) -> None:
    command.parse("hex base64", "out", most_operands=1)
    count = command.number("".join(command.operands), 0)
    if command.operands and count <= 0:
        raise command.usage_error()
    if count > MOST_RANDOM_BYTES:
        raise unsimulated(f"more than {MOST_RANDOM_BYTES} random bytes")
    content = hashlib.shake_128(command.seed().encode()).digest(count)
    if "hex" in command:
        content = f"{content.hex()}\n".encode()
    command.write(command["out"], _lines(content) if "base64" in command else content)


def encode(command: Command) -> None:
    command.parse("d e a A base64", "in out")
    content = command.read(command["in"])
    if command.name == "enc" and "a" not in command and "base64" not in command:
        command.write(command["out"], content)
    elif "d" not in command:
        command.write(command["out"], base64.b64encode(content) if "A" in command else _lines(content))
    else:
        try:
            # Without -A it reads whole lines, and so nothing of a text that has no newline.
            decoded = base64.b64decode(content) if "A" in command or b"\n" in content else b""
        except binascii.Error:
            decoded = b""
        command.write(command["out"], decoded)


def digest(command: Command) -> None:
    command.parse(f"hex binary r {' '.join(HASHES)}", "hmac out", most_operands=len(command.args))
    name = next((it for it in (*(used for used, _ in reversed(command.uses)), command.name) if it in HASHES), "sha256")
    printed = b""
    for path in command.operands or [""]:
        try:
            content = command.content(path)
        except OSError as error:
            raise Failure(f"{path}: {error.strerror}", *open_errors(path, error)[:1]) from None
        is_keyed = "hmac" in command
        made = hmac.digest(command["hmac"].encode(), content, name) if is_keyed else hashlib.new(name, content).digest()
        line = f"{'HMAC-' * (is_keyed and bool(path))}{HASHES[name]}({path or 'stdin'})= {made.hex()}\n"
        line = f"{made.hex()} *{path or 'stdin'}\n" if "r" in command else line
        printed += made if "binary" in command else line.encode()
    command.write(command["out"], printed)


def _lines(content: bytes) -> bytes:
    return b"".join(base64.b64encode(content[at : at + 48]) + b"\n" for at in range(0, len(content), 48))
