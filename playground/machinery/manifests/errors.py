"""What reading a manifest can fail with."""

from playground.limits import Limits


class ManifestSyntaxError(ValueError):
    """The text is no YAML or JSON. The message is kubectl's, without the name of the file."""


class RepeatedKey(ManifestSyntaxError):
    pass


def too_deep(limits: Limits) -> ManifestSyntaxError:
    return ManifestSyntaxError(f"exceeded the playground's limit of {limits.yaml_depth} levels of nesting")
