"""`generators` and `transformers`: the built-in ones, configured by objects of their own."""

from playground.machinery.objects import Json
from playground.programs.kustomize import generators, patches, transformers
from playground.programs.kustomize.errors import KustomizeError, Refused
from playground.programs.kustomize.field_specs import FieldSpec
from playground.programs.kustomize.kustomization import fields_of, typed
from playground.programs.kustomize.loader import Loader
from playground.programs.kustomize.replacements import apply_replacements
from playground.programs.kustomize.resources import Resource, text_of


def run_plugin(resources: list[Resource], loader: Loader, plugin: Resource) -> None:
    config, kind = plugin.obj, plugin.id.kind
    if plugin.id.api_version != "builtin":
        raise Refused(f"the external plugin {plugin.id} is not simulated here")
    specs = [FieldSpec.read(spec) for spec in typed(config.get("fieldSpecs", []), "[]FieldSpec") or ()]
    match kind:
        case "ConfigMapGenerator" | "SecretGenerator":
            made = kind.removesuffix("Generator")
            args = _part(config | plugin.metadata, f"{made}Args")
            generators.absorb(resources, generators.generate(loader, made, args, {}), args.get("behavior", ""))
        case "LabelTransformer" | "AnnotationsTransformer":
            marks = config.get("labels" if kind == "LabelTransformer" else "annotations")
            transformers.add_marks(resources, typed(marks, "map[string]string"), specs)
        case "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer":
            transformers.add_affixes(resources, text_of(config.get("prefix")), text_of(config.get("suffix")), specs)
        case "NamespaceTransformer":
            subjects = text_of(config.get("setRoleBindingSubjects")) or "defaultOnly"
            unset_only = bool(config.get("unsetOnly"))
            transformers.set_namespace(resources, plugin.id.namespace, specs, unset_only=unset_only, subjects=subjects)
        case "ImageTagTransformer":
            transformers.set_image(resources, typed(config.get("imageTag"), "Image") or {}, specs)
        case "ReplicaCountTransformer":
            transformers.set_replicas(resources, typed(config.get("replica"), "Replica") or {}, specs)
        case "PatchTransformer":
            patches.apply_patch(resources, loader, _part(config, "Patch"))
        case "PatchJson6902Transformer":
            patches.apply_json_6902(resources, loader, _part(config | {"patch": config.get("jsonOp")}, "Patch"))
        case "PatchStrategicMergeTransformer":
            paths = typed(config.get("paths"), "[]string") or [text_of(config.get("patches"))]
            patches.apply_strategic_merges(resources, loader, paths)
        case "ReplacementTransformer":
            apply_replacements(resources, loader, typed(config.get("replacements"), "[]ReplacementField") or [])
        case "HashTransformer" | "ValueAddTransformer" | "HelmChartInflationGenerator" | "IAMPolicyGenerator":
            raise Refused(f"the built-in plugin {kind} is not simulated here")
        case _:
            raise KustomizeError(f"unable to load builtin {plugin.id}")


def _part(config: Json, struct: str) -> Json:
    """Unlike a kustomization, a plugin passes over the fields that it does not know."""
    part: Json = typed({key: config[key] for key in fields_of(struct) if key in config}, struct)
    return part
