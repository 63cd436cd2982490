"""kubectl's verbs. Each is a module in `commands`, imported when first used."""

from importlib import import_module

from playground.programs.kubectl.command import KubectlCommand

GROUPS = {
    "Basic Commands (Beginner)": ("create", "expose", "run", "set"),
    "Basic Commands (Intermediate)": ("explain", "get", "edit", "delete"),
    "Deploy Commands": ("rollout", "scale", "autoscale"),
    "Cluster Management Commands": ("certificate", "cluster-info", "top", "cordon", "uncordon", "drain", "taint"),
    "Troubleshooting and Debugging Commands": (
        *("describe", "logs", "attach", "exec", "port-forward"),
        *("proxy", "cp", "auth", "debug", "events"),
    ),
    "Advanced Commands": ("diff", "apply", "patch", "replace", "wait", "kustomize"),
    "Settings Commands": ("label", "annotate", "completion"),
    "Other Commands": ("api-resources", "api-versions", "config", "plugin", "version"),
}
VERBS = (*(verb for verbs in GROUPS.values() for verb in verbs), "alpha", "help", "options")

# Verbs of the real kubectl that have no module, with their summaries.
UNSIMULATED = {
    "plugin": "List the programs that extend kubectl",
}


def load(verb: str) -> KubectlCommand:
    if verb in UNSIMULATED:
        return KubectlCommand(verb, UNSIMULATED[verb])
    command: KubectlCommand = import_module(f"{__package__}.commands.{verb.replace('-', '_')}").COMMAND
    return command
