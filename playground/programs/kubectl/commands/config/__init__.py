"""`kubectl config`."""

from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.commands.config import credentials, entries, listing, properties, view

COMMAND = KubectlCommand(
    "config",
    "Read and change the kubeconfig",
    usage="SUBCOMMAND",
    description="""Read and change the kubeconfig. It lists clusters and users, and contexts that \
each join a cluster, a user and a namespace.

  *  The file is the one given with --kubeconfig; or else those in $KUBECONFIG, merged; or else ~/.kube/config.""",
    examples=[("Work in another namespace from now on", "kubectl config set-context --current --namespace=shop")],
    subcommands=[view.COMMAND, *listing.COMMANDS, *entries.COMMANDS, *credentials.COMMANDS, *properties.COMMANDS],
)
