"""`kubectl kustomize`."""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.kustomized import kustomized
from playground.programs.kustomize.build import as_text
from playground.programs.kustomize.resources import Resource

_RESTRICTORS = ("LoadRestrictionsRootOnly", "LoadRestrictionsNone")


def run(call: KubectlCall) -> None:
    restrictor, output, files = call.flags["load-restrictor"], call.flags["output"], call.context.files
    if len(call.args) > 1:
        raise KubectlError("specify one path to kustomization.yaml")
    if restrictor not in _RESTRICTORS:
        raise KubectlError(
            f"illegal flag value --load-restrictor {restrictor}; legal values: [{' '.join(_RESTRICTORS)}]"
        )
    objects = kustomized(call, call.args[0] if call.args else ".", root_only=restrictor == _RESTRICTORS[0])
    if not output:
        call.out(as_text(objects))
        return
    texts = {output: objects}
    if files.is_dir(output):
        ids = [Resource(obj).id for obj in objects]
        has_several = len({id_.effective.namespace for id_ in ids if not id_.is_cluster_scoped}) > 1
        names = ([has_several and not id_.is_cluster_scoped and id_.effective.namespace, *id_[:4]] for id_ in ids)
        paths = (f"{output}/{'_'.join(part for part in parts if part).lower()}.yaml" for parts in names)
        texts = {path: [obj] for path, obj in zip(paths, objects, strict=True)}
    for path, content in texts.items():
        try:
            files.write(path, as_text(content).encode())
        except OSError as error:
            raise file_error("open", path, error) from None


COMMAND = KubectlCommand(
    "kustomize",
    "Print the manifests that a kustomization builds",
    run,
    usage="DIR [flags]",
    description="Build the objects that DIR/kustomization.yaml describes, and print them. DIR is . unless given.",
    examples=[("See what `kubectl apply -k overlays/prod` would send", "kubectl kustomize overlays/prod")],
    flags=(
        Flag("output", "Write to this file, or a file for each object to this folder.", short="o"),
        Flag("load-restrictor", "Whether files may lie outside DIR.", default=_RESTRICTORS[0], choices=_RESTRICTORS),
        Flag("enable-helm", "Let helmCharts run helm.", "bool", simulated=False),
        Flag("enable-alpha-plugins", "Run external plugins.", "bool", simulated=False),
    ),
    completes="files",
)
