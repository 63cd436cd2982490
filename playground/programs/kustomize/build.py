"""A build: gather a folder's resources, generate, take in components, transform, and settle the names."""

import posixpath
from dataclasses import dataclass, field

from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.programs.kustomize import generators, patches, transformers, variables
from playground.programs.kustomize.errors import KustomizeError, Refused, doing
from playground.programs.kustomize.field_specs import DEFAULT_REFERENCES, DEFAULT_SPECS, FieldSpec
from playground.programs.kustomize.kustomization import Kustomization, load_kustomization, read_yaml, typed
from playground.programs.kustomize.loader import Loader, Workplace, folder_at
from playground.programs.kustomize.order import in_order
from playground.programs.kustomize.plugins import run_plugin
from playground.programs.kustomize.references import follow_renames
from playground.programs.kustomize.replacements import apply_replacements
from playground.programs.kustomize.resources import (
    MalformedYaml,
    ResId,
    Resource,
    append_all,
    decode_resources,
    decode_text,
)

_BUILD_METADATA = ("originAnnotations", "transformerAnnotations", "managedByLabel")
_GENERATOR = "&{0xc0009f9110 <nil>}"
"""Kustomize prints the generator's address in memory."""


@dataclass
class _Gathered:
    resources: list[Resource] = field(default_factory=list)
    configurations: list[Json] = field(default_factory=list)
    declared: list[variables.Variable] = field(default_factory=list)

    def specs(self, name: str) -> list[FieldSpec]:
        added = (FieldSpec.read(spec) for each in self.configurations for spec in each.get(name, ()))
        return list(dict.fromkeys([*DEFAULT_SPECS[name], *added]))

    def references(self) -> dict[ResId, list[FieldSpec]]:
        references = dict(DEFAULT_REFERENCES)
        for entry in (entry for each in self.configurations for entry in each.get("nameReference", ())):
            kind, added = ResId.from_selector(entry), map(FieldSpec.read, entry.get("fieldSpecs", ()))
            references[kind] = list(dict.fromkeys([*references.get(kind, ()), *added]))
        return references


def build(place: Workplace, path: str) -> list[Json]:
    """Fails with `KustomizeError` or `Refused`."""
    loader = Loader(place, folder_at(place.files, path))
    kustomization = load_kustomization(loader)
    gathered, fields = _Gathered(), kustomization.fields
    _build_folder(gathered, loader, kustomization)
    resources = gathered.resources
    for resource in resources:
        if resource.needs_hash:
            generators.add_hash(resource)
    follow_renames(resources, gathered.references())
    if gathered.declared:
        specs = gathered.specs("varReference")
        if unused := variables.substitute(resources, gathered.declared, specs, place.limits.file_bytes):
            place.err(f"well-defined vars that were never replaced: {','.join(unused)}\n")
    kept = [each for each in resources if not _is_local(each)]
    ordered = in_order(kept, fields.get("sortOptions", {"order": "legacy"}))
    return [_finished(each, fields.get("buildMetadata", ())) for each in ordered]


def as_text(objects: list[Json]) -> str:
    return "---\n".join(map(to_yaml, objects))


def _is_local(resource: Resource) -> bool:
    return resource.texts("annotations").get("config.kubernetes.io/local-config", "false") != "false"


def _finished(resource: Resource, build_metadata: list[str]) -> Json:
    annotations = resource.texts("annotations")
    if "transformerAnnotations" in build_metadata:
        raise Refused("the buildMetadata option transformerAnnotations is not simulated here")
    if "originAnnotations" in build_metadata:
        annotations["config.kubernetes.io/origin"] = resource.origin
    if "managedByLabel" in build_metadata:
        resource.metadata["labels"] = resource.texts("labels") | {"app.kubernetes.io/managed-by": "kustomize-(devel)"}
    resource.metadata.pop("annotations", None)
    if annotations:
        resource.metadata["annotations"] = annotations
    return resource.obj


def _build_folder(gathered: _Gathered, loader: Loader, kustomization: Kustomization) -> None:
    fields, resources = kustomization.fields, gathered.resources
    with doing("accumulating resources"):
        for path in fields["resources"]:
            _gather(gathered, loader, path)
    for path in fields.get("configurations", ()):
        gathered.configurations.append(typed(read_yaml(loader, path), "Configuration") or {})
    for kind, key in (("ConfigMap", "configMapGenerator"), ("Secret", "secretGenerator")):
        for args in fields.get(key, ()):
            made = generators.generate(loader, kind, args, fields.get("generatorOptions", {}))
            by = f"configuredBy:\n  apiVersion: builtin\n  kind: {kind}Generator\n"
            made.origin = f"configuredIn: {_from_top(loader, kustomization.file_name)}\n{by}"
            with doing(f"merging from generator {_GENERATOR}"):
                generators.absorb(resources, made, args.get("behavior", ""))
    _run_plugins(resources, loader, fields.get("generators", ()))
    with doing("accumulating components"):
        for path in fields.get("components", ()):
            _take_component(gathered, loader, path)
    _transform(gathered, loader, fields)
    _run_plugins(resources, loader, fields.get("transformers", ()))
    gathered.declared += [variables.declare(resources, entry) for entry in fields.get("vars", ())]


def _from_top(loader: Loader, path: str) -> str:
    return posixpath.relpath(posixpath.join(loader.root, path), (loader.root, *loader.referrers)[-1])


def _gather(gathered: _Gathered, loader: Loader, path: str) -> None:
    """A path is tried as a file and then as a folder, and an error tells of both."""
    try:
        with doing(f"accumulating resources from '{path}'"):
            found: list[Resource] = []
            append_all(found, decode_resources(decode_text(loader.read(path)), loader.place.limits, path))
        for each in found:
            each.origin = f"path: {_from_top(loader, path)}\n"
        with doing(f"merging resources from '{path}'"):
            append_all(gathered.resources, found)
    except MalformedYaml:
        raise
    except KustomizeError as as_file:
        with doing(f"accumulation err='{as_file}'"):
            inner, base = loader.enter(path), _Gathered()
            _build_inner(base, inner, is_component=False)
            with doing(f"recursed merging from path '{inner.root}'"):
                append_all(gathered.resources, base.resources)
        gathered.configurations += base.configurations
        gathered.declared += base.declared
    if len(gathered.resources) > (most := loader.place.limits.objects):
        raise Refused(f"exceeded the playground's limit of {most} objects in one build")


def _take_component(gathered: _Gathered, loader: Loader, path: str) -> None:
    step = "loader.New"
    try:
        inner, step = loader.enter(path), "accumulateDirectory:"
        _build_inner(gathered, inner, is_component=True)
    except KustomizeError as error:
        # Quoting doubles the backslashes at each level.
        raise KustomizeError(f"{step} {quote(str(error)[:20_000])}") from None


def _build_inner(gathered: _Gathered, loader: Loader, *, is_component: bool) -> None:
    with doing(f"couldn't make target for path '{loader.root}'"):
        kustomization = load_kustomization(loader)
    kind = kustomization.fields["kind"]
    if is_component and kind != "Component":
        raise KustomizeError(f"expected kind 'Component' for path '{loader.root}' but got '{kind}'")
    if kind == "Component" and not is_component:
        raise KustomizeError(f"expected kind != 'Component' for path '{loader.root}'")
    with doing(f"recursed accumulation of path '{loader.root}'"):
        _build_folder(gathered, loader, kustomization)


def _run_plugins(resources: list[Resource], loader: Loader, entries: list[str]) -> None:
    plugins = _Gathered()
    for entry in entries:
        if "\n" in entry:
            plugins.resources += decode_resources(entry, loader.place.limits)
        else:
            _gather(plugins, loader, entry)
    for plugin in plugins.resources:
        run_plugin(resources, loader, plugin)


def _transform(gathered: _Gathered, loader: Loader, fields: Json) -> None:
    resources, specs = gathered.resources, gathered.specs
    if paths := fields.get("patchesStrategicMerge"):
        patches.apply_strategic_merges(resources, loader, paths)
    for entry in fields.get("patches", ()):
        patches.apply_patch(resources, loader, entry)
    if namespace := fields.get("namespace"):
        transformers.set_namespace(resources, namespace, specs("namespace"))
    if prefix := fields.get("namePrefix"):
        transformers.add_affixes(resources, prefix, "", specs("namePrefix"))
    if suffix := fields.get("nameSuffix"):
        transformers.add_affixes(resources, "", suffix, specs("nameSuffix"))
    for entry in fields.get("labels", ()):
        transformers.add_marks(resources, entry.get("pairs", {}), _label_specs(gathered, entry))
    transformers.add_marks(resources, fields.get("commonLabels", {}), specs("commonLabels"))
    transformers.add_marks(resources, fields.get("commonAnnotations", {}), specs("commonAnnotations"))
    for entry in fields.get("patchesJson6902", ()):
        patches.apply_json_6902(resources, loader, entry)
    for entry in fields.get("replicas", ()):
        transformers.set_replicas(resources, entry, specs("replicas"))
    for entry in fields["images"]:
        transformers.set_image(resources, entry, specs("images"))
    if entries := fields.get("replacements"):
        apply_replacements(resources, loader, entries)


def _label_specs(gathered: _Gathered, entry: Json) -> list[FieldSpec]:
    own = [*map(FieldSpec.read, entry.get("fields", ())), *gathered.specs("labels")]
    if entry.get("includeSelectors"):
        return own + gathered.specs("commonLabels")
    if entry.get("includeTemplates"):
        return own + gathered.specs("templateLabels")
    return [*own, FieldSpec(ResId(), "metadata/labels", create=True)]
