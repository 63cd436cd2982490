"""The namespace that kubectl works in when none is named, for commands that stand beside it."""

from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import parse
from playground.programs.kubectl.session import Session
from playground.programs.kubectl.shared_flags import GLOBAL_FLAGS


def current_namespace(context: Context) -> str:
    """`default` if the kubeconfig is broken."""
    try:
        return Session(context, parse([], GLOBAL_FLAGS)[0]).namespace
    except KubectlError:
        return "default"
