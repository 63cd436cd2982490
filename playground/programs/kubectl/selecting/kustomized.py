"""The objects that `-k` names."""

from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kustomize.build import build
from playground.programs.kustomize.errors import KustomizeError, Refused
from playground.programs.kustomize.loader import Workplace


def kustomized(call: KubectlCall, path: str, *, root_only: bool = True) -> list[Json]:
    try:
        return build(Workplace(call.context.files, call.context.limits, call.err, root_only), path)
    except (KustomizeError, Refused) as error:
        raise KubectlError(str(error)) from None
