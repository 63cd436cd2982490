"""kubectl set"""

from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.commands.set import env, image, resources, selector, service_account, subject

COMMAND = KubectlCommand(
    "set",
    "Change one well-known setting of an object",
    usage="SUBCOMMAND",
    description="A change to a pod template starts a rollout.",
    subcommands=[
        env.COMMAND,
        image.COMMAND,
        resources.COMMAND,
        selector.COMMAND,
        service_account.COMMAND,
        subject.COMMAND,
    ],
)
