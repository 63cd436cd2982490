"""The kinds whose creation asks who somebody is, or what they may do."""

from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.unstored import Unstored
from playground.cluster.auth import rbac, tokens
from playground.cluster.auth.users import User
from playground.machinery.errors import BadRequest, Invalid
from playground.machinery.field import FieldError, invalid
from playground.machinery.objects import Json, clone
from playground.machinery.policy_rules import Permission

_EITHER = "exactly one of nonResourceAttributes or resourceAttributes must be specified"
_AUDIENCE = "https://kubernetes.default.svc.cluster.local"


class TokenReview(Unstored):
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        if not (token := obj["spec"].get("token")):
            raise BadRequest("token is required for TokenReview in authentication")
        if user := tokens.authenticate(api, token):
            return obj | {"status": {"audiences": [_AUDIENCE], "authenticated": True, "user": user.info}}
        return obj | {"status": {"error": "invalid bearer token", "user": {}}}


class SelfSubjectReview(Unstored):
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        metadata = {"creationTimestamp": api.clock.timestamp()}
        return obj | {"metadata": metadata, "status": {"userInfo": _asker(request).info}}


class SelfSubjectAccessReview(Unstored):
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        return _decided(api, _asker(request), obj, [])


class SubjectAccessReview(Unstored):
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        user = User(obj["spec"].get("user", ""), tuple(obj["spec"].get("groups", ())))
        nobody = invalid("spec.user", "", "at least one of user or group must be specified")
        return _decided(api, user, obj, [] if user.name or user.groups else [nobody])


class LocalSubjectAccessReview(SubjectAccessReview):
    pass


class SelfSubjectRulesReview(Unstored):
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json:
        if not (namespace := obj["spec"].get("namespace")):
            raise BadRequest("no namespace on request")
        rules = clone(rbac.grants_of(api, _asker(request), namespace).rules)
        status = {
            "incomplete": False,
            "nonResourceRules": [each for each in rules if "nonResourceURLs" in each],
            "resourceRules": [each for each in rules if "resources" in each],
        }
        return obj | {"status": status}


def _asker(request: Request) -> User:
    assert request.user, "only clients ask"
    return request.user


def _decided(api: ApiServer, user: User, obj: Json, errors: list[FieldError]) -> Json:
    asked, url = obj["spec"].get("resourceAttributes"), obj["spec"].get("nonResourceAttributes")
    if (asked is None) == (url is None):
        errors = [invalid("spec.resourceAttributes", None, _EITHER), *errors]
    if errors:
        raise Invalid.of("", "authorization.k8s.io", "", errors)
    get = (asked or url or {}).get
    resource = "/".join(filter(None, (get("resource"), get("subresource"))))
    wanted = Permission(get("verb", ""), get("group", ""), resource, get("name", ""), get("path", ""))
    allowed, reason = rbac.decide(api, user, get("namespace", ""), wanted)
    return obj | {"status": {"allowed": allowed} | ({"reason": reason} if reason else {})}
