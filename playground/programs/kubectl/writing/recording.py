"""`--record` for the verbs that send no object of their own."""

from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.selecting.selection import Target


def record_afterwards(call: KubectlCall, target: Target) -> Json | None:
    """Note the command by a patch of its own, and return the result; or None if there is nothing to note."""
    patch: Json = {}
    call.record(patch)
    return call.client.patch(target.kind, target.namespace, target.name, patch, "merge") if patch else None
