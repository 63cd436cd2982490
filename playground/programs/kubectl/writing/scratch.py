"""The numbers in the names of kubectl's temporary files."""

import zlib

from playground.programs.kubectl.command import KubectlCall


def scratch_number(call: KubectlCall, seed: str) -> int:
    """As good as random, yet the same whenever the command is replayed."""
    return zlib.crc32(f"{call.context.client.now_ms} {seed}".encode())
