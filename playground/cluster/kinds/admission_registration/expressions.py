"""Compiling the CEL expressions of webhooks and policies."""

from functools import lru_cache

from playground.machinery import field
from playground.machinery.cel.checker import Expression, compile_expression
from playground.machinery.cel.syntax import CompileError
from playground.machinery.cel.types import BOOL, DYN, STRING, CelType, list_of, named
from playground.machinery.field import Errors, each_invalid, invalid, items, required
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json
from playground.machinery.openapi.schema import Type

Variables = tuple[tuple[str, str], ...]
"""A policy's variables, each a name and an expression."""
_PLAIN_TYPES = {
    "string": "string",
    "bool": "bool",
    "int32": "int",
    "int64": "int",
    "float64": "double",
    "Time": "timestamp",
}


def _object(name: str, /, **fields: CelType) -> CelType:
    return CelType(name, field_type=fields.get)


_KIND = _object("kubernetes.GroupVersionKind", group=STRING, version=STRING, kind=STRING)
_RESOURCE = _object("kubernetes.GroupVersionResource", group=STRING, version=STRING, resource=STRING)
_USER = _object(
    "kubernetes.UserInfo", username=STRING, uid=STRING, groups=list_of(STRING), extra=named("map(string,list(string))")
)
_SCOPE = {
    "object": DYN,
    "oldObject": DYN,
    "namespaceObject": _object(
        "kubernetes.Namespace",
        metadata=_object(
            "kubernetes.NamespaceMetadata",
            **dict.fromkeys(("name", "generateName", "namespace", "UID", "resourceVersion"), STRING),
            **dict.fromkeys(("labels", "annotations"), named("map(string,string)")),
            **dict.fromkeys(("creationTimestamp", "deletionTimestamp", "generation", "finalizers"), DYN),
        ),
        spec=DYN,
        status=DYN,
    ),
    "request": _object(
        "kubernetes.AdmissionRequest",
        **dict.fromkeys(("subResource", "requestSubResource", "name", "namespace", "operation"), STRING),
        **dict.fromkeys(("kind", "requestKind"), _KIND),
        **dict.fromkeys(("resource", "requestResource"), _RESOURCE),
        userInfo=_USER,
        dryRun=BOOL,
        options=DYN,
    ),
    "authorizer": named("kubernetes.authorization.Authorizer"),
}


def variables_of(spec: Json) -> Variables:
    return tuple((each["name"], each["expression"]) for each in spec.get("variables", ()))


def scope_of(variables: Variables, has_params: bool, **types: CelType) -> dict[str, CelType]:
    """Each variable can read those before it."""
    known: dict[str, CelType] = {}
    scope = _SCOPE | ({"params": DYN} if has_params else {}) | types
    if variables:
        scope["variables"] = CelType("kubernetes.variables", field_type=known.get)
    for name, source in variables:
        try:
            known[name] = compile_expression(source, scope).type
        except CompileError:
            known[name] = DYN
    return scope


@lru_cache(maxsize=256)
def compiled(source: str, variables: Variables, has_params: bool) -> Expression:
    return compile_expression(source.strip(), _scope(variables, has_params))


_scope = lru_cache(maxsize=32)(scope_of)


def validate_expression(source: str, path: str, variables: Variables, has_params: bool, *wanted: CelType) -> Errors:
    if not source.strip():
        yield required(path, "expression is not specified")
        return
    try:
        found = compiled(source, variables, has_params).type
    except CompileError as error:
        yield invalid(path, source.strip(), f"compilation failed: {error}")
        return
    if wanted and found not in wanted:
        names = str(wanted[0]) if len(wanted) == 1 else f"one of [{' '.join(each.name for each in wanted)}]"
        yield invalid(path, source.strip(), f"must evaluate to {names} but got {found}")


def validate_match_conditions(holder: Json, path: str, has_params: bool) -> Errors:
    seen = set()
    for condition, at in items(holder, "matchConditions", path):
        yield from validate_expression(condition["expression"], f"{at}.expression", (), has_params, BOOL)
        if not (name := condition["name"]):
            yield required(f"{at}.name")
        elif name in seen:
            yield field.duplicate(f"{at}.name", name)
        else:
            yield from each_invalid(f"{at}.name", name, qualified_name_errors(name))
        seen.add(name)


def cel_type(type_: Type) -> CelType:
    """How type checking sees a kind's objects."""
    if type_.form == "struct":
        fields = type_.fields
        return CelType(
            type_.name or "object", field_type=lambda key: cel_type(fields[key].type) if key in fields else None
        )
    if type_.form in ("list", "map"):
        return CelType(type_.form, (cel_type(type_.item),) if type_.form == "list" else (STRING, cel_type(type_.item)))
    return named(_PLAIN_TYPES.get(type_.form, "dyn"))
