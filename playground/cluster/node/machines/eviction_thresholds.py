"""A kubelet's `evictionHard`."""

import re
import struct
from collections.abc import Mapping

from playground.cluster.node.machines.state import KubeletSettings
from playground.machinery.objects import Json
from playground.machinery.quantity import QuantityError, parse_quantity

USUAL = {"memory.available": "100Mi", "nodefs.available": "10%", "imagefs.available": "15%"}
_SIGNAL = re.compile(r"(memory|allocatableMemory|pid)\.available|(node|image|container)fs\.(available|inodesFree)")
_PERCENTAGE = re.compile(r"[0-9]{1,3}(\.[0-9]{1,9})?%")

_UNCOUNTED = re.compile(r".*\.inodesFree|pid\.available")
_SURELY_FREE_PERCENT, _SURELY_FREE = 50, 20_000
"""Inodes and process ids are not counted. Nothing in a sandbox could leave fewer of them than this."""


def settings_error(config: Json) -> str:
    """Why a kubelet does not start with this configuration's eviction settings, or else nothing."""
    hard, soft = config.get("evictionHard") or {}, config.get("evictionSoft") or {}
    if problem := _threshold_error(hard) or _threshold_error(soft):
        return problem
    if signal := next((it for it in soft if it not in (config.get("evictionSoftGracePeriod") or {})), None):
        return f"grace period must be specified for the soft eviction threshold {signal}"
    if field := next(filter(config.get, ("evictionSoft", "evictionMinimumReclaim")), None):
        return f"{field} is not simulated here: there is only evictionHard"
    for signal, text in hard.items():
        most = _SURELY_FREE_PERCENT if text.endswith("%") else _SURELY_FREE
        if _UNCOUNTED.fullmatch(signal) and text != "100%" and parse_quantity(text.removesuffix("%")) > most:
            limits = f"{_SURELY_FREE_PERCENT}% or {_SURELY_FREE}"
            return f"a threshold for {signal} of more than {limits} is not simulated here"
    return ""


def _threshold_error(thresholds: Mapping[str, object]) -> str:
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
