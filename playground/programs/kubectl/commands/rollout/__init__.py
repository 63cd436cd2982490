"""kubectl rollout"""

from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.commands.rollout import history, status, switches, undo

COMMAND = KubectlCommand(
    "rollout",
    "Follow, pause, repeat or undo the rollout of a Deployment or DaemonSet",
    usage="SUBCOMMAND",
    description="A rollout starts whenever the pod template changes. Each template is kept as a numbered revision.",
    examples=[
        ("Wait until the new pods are up", "kubectl rollout status deployment/web"),
        ("Go back to the revision before", "kubectl rollout undo deployment/web"),
    ],
    subcommands=[history.COMMAND, switches.PAUSE, switches.RESTART, switches.RESUME, status.COMMAND, undo.COMMAND],
)
