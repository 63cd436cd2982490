"""Service account tokens. They read as real ones do, but their signature is a checksum that guards no secret."""

import hashlib
import json
import uuid
from base64 import urlsafe_b64decode, urlsafe_b64encode

from playground.cluster.auth.users import User, account_username, groups_of
from playground.machinery import field
from playground.machinery.clock import SECOND_MS, format_timestamp, parse_timestamp
from playground.machinery.core.bootstrap_tokens import FORM, NAME_PREFIX, BootstrapToken
from playground.machinery.discovery import Resource
from playground.machinery.errors import BadRequest, Conflict, Invalid
from playground.machinery.go.golang import marshal
from playground.machinery.listers import ObjectReader
from playground.machinery.objects import Json, dig, name_of, namespace_of, uid_of

ISSUER = "https://kubernetes.default.svc.cluster.local"
_GROUP = "authentication.k8s.io"
_DEFAULT_SECONDS, _FEWEST_SECONDS, _MOST_SECONDS = 3600, 600, 2**32
_DAY_SECONDS = 24 * 3600
_YEAR_SECONDS = 365 * _DAY_SECONDS
_EXTENDED_SECONDS = 3607
"""What the usual volume asks for. The API server takes it as a sign to give a year."""
_SECRET_CLAIM = "kubernetes.io/serviceaccount/"
_KINDS = {"serviceaccount": "ServiceAccount", "pod": "Pod", "secret": "Secret", "node": "Node"}


def secret_token(api: ObjectReader, account: Json, secret: Json) -> str:
    """The token of a Secret, which holds for as long as that exists."""
    claims = {
        "namespace": namespace_of(account),
        "secret.name": name_of(secret),
        "service-account.name": name_of(account),
        "service-account.uid": uid_of(account),
    }
    common = {"iss": "kubernetes/serviceaccount", "sub": account_username(namespace_of(account), name_of(account))}
    return _signed(api, common | {_SECRET_CLAIM + key: value for key, value in claims.items()})


def request_token(api: ObjectReader, account: Json, spec: Json) -> Json:
    """The answer to a TokenRequest."""
    namespace, name = namespace_of(account), name_of(account)
    seconds, audiences = spec.get("expirationSeconds") or _DEFAULT_SECONDS, spec.get("audiences") or [ISSUER]
    if not _FEWEST_SECONDS <= seconds <= _MOST_SECONDS:
        why = "less than 10 minutes" if seconds < _FEWEST_SECONDS else "larger than 2^32 seconds"
        error = field.invalid("spec.expirationSeconds", seconds, f"may not specify a duration {why}")
        raise Invalid.of("TokenRequest", _GROUP, "", [error])
    bound = spec.get("boundObjectRef")
    subjects = [account, *([_bound_object(api, account, bound)] if bound else [])]
    now = api.clock.now_ms // SECOND_MS
    claims = {"aud": audiences, "exp": now + seconds, "iat": now, "iss": ISSUER, "nbf": now} | {
        "kubernetes.io": {"namespace": namespace}
        | {each["kind"].lower(): {"name": name_of(each), "uid": uid_of(each)} for each in subjects},
        "sub": account_username(namespace, name),
    }
    claims["jti"] = str(uuid.uuid5(uuid.NAMESPACE_URL, marshal(claims)))
    return {
        "kind": "TokenRequest",
        "apiVersion": f"{_GROUP}/v1",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "uid": uid_of(account),
            "creationTimestamp": api.clock.timestamp(),
        },
        "spec": {"audiences": audiences, "expirationSeconds": seconds, "boundObjectRef": bound},
        "status": {"token": _signed(api, claims), "expirationTimestamp": format_timestamp((now + seconds) * SECOND_MS)},
    }


def pod_token(api: ObjectReader, pod: Json, audience: str = "", seconds: int = _EXTENDED_SECONDS) -> str:
    """The one that its kubelet mounts, which is renewed after four fifths of its time, or a day."""
    namespace, name = namespace_of(pod), pod["spec"].get("serviceAccountName", "default")
    subjects = {"pod": pod, "serviceaccount": api.find("ServiceAccount", namespace, name) or pod}
    born = parse_timestamp(pod["metadata"]["creationTimestamp"]) // SECOND_MS
    if seconds == _EXTENDED_SECONDS and not audience:
        seconds = _YEAR_SECONDS
    else:
        now = api.clock.now_ms // SECOND_MS
        born = now - (now - born) % min(seconds * 4 // 5, _DAY_SECONDS)
    claims = {"aud": [audience or ISSUER], "exp": born + seconds, "iat": born, "iss": ISSUER, "nbf": born} | {
        "jti": str(uuid.uuid5(uuid.NAMESPACE_URL, uid_of(pod))),
        "kubernetes.io": {"namespace": namespace}
        | {key: {"name": name_of(each), "uid": uid_of(each)} for key, each in subjects.items()},
        "sub": account_username(namespace, name),
    }
    return _signed(api, claims)


def authenticate(api: ObjectReader, token: str) -> User | None:
    if listed := api.options.static_tokens.get(token):
        return User(listed[0], groups_of("", listed[2:]), listed[1])
    if FORM.fullmatch(token):
        return _bootstrapper(api, token) if api.options.takes_bootstrap_tokens else None
    content, _, signature = token.rpartition(".")
    if signature != _signature(api, content):
        return None
    try:
        claims = json.loads(urlsafe_b64decode(content.partition(".")[2] + "=="))
        return _requester(api, claims) if "aud" in claims else _secret_holder(api, claims)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def _bootstrapper(api: ObjectReader, text: str) -> User | None:
    token = BootstrapToken.of(api.find("Secret", "kube-system", NAME_PREFIX + text[:6]) or {})
    if not token or token.text != text or not token.serves("authentication", api.clock.now_ms):
        return None
    return User(f"system:bootstrap:{token.id}", groups_of("", ("system:bootstrappers", *token.groups)))


def _requester(api: ObjectReader, claims: Json) -> User | None:
    subjects = dict(claims["kubernetes.io"])
    namespace = subjects.pop("namespace")
    if ISSUER not in claims["aud"] or claims["exp"] * SECOND_MS < api.clock.now_ms:
        return None
    extra = {"authentication.kubernetes.io/credential-id": [f"JTI={claims['jti']}"]}
    for key, subject in subjects.items():
        obj = api.find(_KINDS[key], "" if key == "node" else namespace, subject["name"])
        if obj is None or uid_of(obj) != subject["uid"]:
            return None
        if key in ("node", "pod"):
            extra |= {f"authentication.kubernetes.io/{key}-{part}": [subject[part]] for part in ("name", "uid")}
    return User(claims["sub"], groups_of(claims["sub"]), subjects["serviceaccount"]["uid"], extra)


def _secret_holder(api: ObjectReader, claims: Json) -> User | None:
    namespace = claims[f"{_SECRET_CLAIM}namespace"]
    secret = api.find("Secret", namespace, claims[f"{_SECRET_CLAIM}secret.name"])
    account = api.find("ServiceAccount", namespace, claims[f"{_SECRET_CLAIM}service-account.name"])
    if secret and account and uid_of(account) == claims[f"{_SECRET_CLAIM}service-account.uid"]:
        return User(claims["sub"], groups_of(claims["sub"]), uid_of(account))
    return None


def _bound_object(api: ObjectReader, account: Json, reference: Json) -> Json:
    kind, name = reference["kind"], reference["name"]
    obj = api.get(kind, "" if kind == "Node" else namespace_of(account), name)
    if kind == "Pod" and dig(obj, "spec", "serviceAccountName") != name_of(account):
        raise BadRequest(
            f'cannot bind token for serviceaccount "{name_of(account)}" to pod running with different '
            "serviceaccount name."
        )
    if reference.get("uid", uid_of(obj)) != uid_of(obj):
        why = (
            f"the UID in the bound object reference ({reference['uid']}) does not match the UID in record. "
            "The object might have been deleted and then recreated"
        )
        raise Conflict.of(Resource(kind, kind), name, why)
    return obj


def _signed(api: ObjectReader, claims: Json) -> str:
    header = {"alg": "RS256", "kid": _encoded(hashlib.sha256(ISSUER.encode()).digest())}
    content = ".".join(_encoded(marshal(part).encode()) for part in (header, claims))
    return f"{content}.{_signature(api, content)}"


def _signature(api: ObjectReader, content: str) -> str:
    cluster_id = uid_of(api.get("Namespace", "", "kube-system"))
    return _encoded(hashlib.shake_256((cluster_id + content).encode()).digest(256))


def _encoded(content: bytes) -> str:
    return urlsafe_b64encode(content).decode().rstrip("=")
