"""A kubelet's `evictionHard`."""

import re
import struct
from collections.abc import Mapping

from playground.cluster.node.machines.state import KubeletSettings
from playground.machinery.quantity import QuantityError, parse_quantity

USUAL = {"memory.available": "100Mi", "nodefs.available": "10%", "imagefs.available": "15%"}
_SIGNAL = re.compile(r"(memory|allocatableMemory|pid)\.available|(node|image|container)fs\.(available|inodesFree)")
_PERCENTAGE = re.compile(r"[0-9]{1,3}(\.[0-9]{1,9})?%")


def threshold_error(thresholds: Mapping[str, object]) -> str:
    """Why a kubelet would not start with them, or else nothing."""
    for signal, value in thresholds.items():
        if not _SIGNAL.fullmatch(signal):
            return f"unsupported eviction signal {signal}"
        if _PERCENTAGE.fullmatch(text := str(value)):
            if float(text[:-1]) > 100:
                return f"eviction percentage threshold {signal} must be <= 100%: {text}"
            continue
        try:
            if parse_quantity(text) <= 0:
                return f"eviction threshold {signal} must be positive: {text}"
        except QuantityError as error:
            return str(error)
    return ""


def threshold_of(settings: KubeletSettings, signal: str, capacity: int) -> int:
    """Naming one signal switches off the usual thresholds of the others."""
    own = settings.get("evictionHard")
    thresholds = USUAL if own is None else (USUAL if settings.get("mergeDefaultEvictionSettings") else {}) | own
    return amount_of(str(thresholds.get(signal, "0%")), capacity)


def amount_of(threshold: str, capacity: int) -> int:
    if not threshold.endswith("%"):
        return int(parse_quantity(threshold))
    # The kubelet holds the share as a float32, which shows in its messages. 100% switches a threshold off.
    (share,) = struct.unpack("f", struct.pack("f", float(threshold[:-1]) / 100))
    return 0 if threshold == "100%" else int(capacity * share)
