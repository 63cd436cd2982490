"""What a component prints when it is run a second time in its container, to ask for its version or its flags."""

from collections.abc import Sequence

from playground.cluster.admission import optional
from playground.cluster.node.machines import flags

_TYPES = {"bool": "", "list": "strings"}
_PLUGINS = (
    f"({', '.join(optional.ON_BY_DEFAULT)}). Comma-delimited list of admission plugins: "
    f"{', '.join(sorted(optional.KNOWN))}. The order of plugins in this flag does not matter."
)
_DESCRIPTIONS = {
    "enable-admission-plugins": "admission plugins that should be enabled in addition to default enabled ones "
    + _PLUGINS,
    "disable-admission-plugins": "admission plugins that should be disabled although they are in the default enabled "
    f"plugins list {_PLUGINS}",
}


def answer(program: str, tag: str, args: Sequence[str]) -> str:
    """Empty for any other use. The help describes only the flags that exercises look up."""
    if {"--version", "-version"}.intersection(args):
        return f"etcd Version: {tag.partition('-')[0]}\n" if program == "etcd" else f"Kubernetes {tag}\n"
    if not {"-h", "--help"}.intersection(args):
        return ""
    lines = (
        (f"      --{name} {_TYPES.get(kind, kind)}".ljust(52) + f" {_DESCRIPTIONS.get(name, '')}").rstrip()
        for name, kind in sorted(flags.types()[program].items())
    )
    return f"Usage:\n  {program} [flags]\n\nFlags:\n\n" + "".join(f"{line}\n" for line in lines)
