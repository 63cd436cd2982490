"""The hash that names a revision of a pod template."""

import json
import zlib

from playground.machinery.objects import Json

DIGITS = str.maketrans("0123456789", "456789bcdf")
SMALLEST = 10**7


def template_hash(template: Json, collision_count: int) -> str:
    """The digits of a 32-bit number, at least eight, in Kubernetes' alphabet. A real cluster gets another number."""
    checksum = zlib.crc32(json.dumps([template, collision_count], sort_keys=True).encode())
    return str(SMALLEST + checksum % (2**32 - SMALLEST)).translate(DIGITS)


def with_labels(template: Json, labels: dict[str, str]) -> Json:
    metadata = template.get("metadata", {})
    return template | {"metadata": metadata | {"labels": metadata.get("labels", {}) | labels}}
