"""The audit events of a client's requests."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from playground.cluster.apiserver import audit
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.auth import rbac
from playground.cluster.auth.users import User
from playground.machinery.clock import format_micro_time
from playground.machinery.discovery import Resource
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, dig, name_of, uid_of
from playground.machinery.policy_rules import Permission

Method = TypeVar("Method", bound=Callable[..., Any])
_RETURNED_WHEN_DELETED = ("Pod", "Service", "ServiceAccount", "PersistentVolume", "PersistentVolumeClaim")
_UPGRADED = ("exec", "attach", "portforward")


@dataclass
class Caller:
    """What the server knows of one who has signed in. The cluster's own readers, such as graders, have none."""

    address: str
    agent: str
    impersonator: User | None = None


def audited(verb: str, kind: str = "", subresource: str = "") -> Callable[[Method], Method]:
    """For a method of `Client`, whose parameters' names say what the request is about."""

    def decorate(method: Method) -> Method:
        @wraps(method)
        def logging(client: Any, *args: Any, **options: Any) -> Any:
            api: ApiServer = client._api
            if not (api.store.options.audit_policy and client.caller):
                return method(client, *args, **options)
            given = {"verb": verb, "kind": kind, "subresource": subresource}
            given |= inspect.signature(method).bind(client, *args, **options).arguments
            request = _AuditedRequest(api, client.caller, client.user, api.registry.resource_of(given["kind"]), given)
            return request.around(lambda: method(client, *args, **options))

        return cast(Method, logging)

    return decorate


@dataclass
class _AuditedRequest:
    api: ApiServer
    caller: Caller
    user: User
    resource: Resource
    given: Json

    @property
    def namespace(self) -> str:
        if self.resource.kind_id == "Namespace":
            return str(self.given.get("name", ""))
        return (self.given.get("namespace") or "") * self.resource.namespaced

    @property
    def asked(self) -> Permission:
        given, resource = self.given, self.resource
        path = "/".join(filter(None, (resource.plural, given["subresource"])))
        # kubectl opens its streams as WebSockets, which begin with a GET.
        verb = "get" if given["subresource"] in _UPGRADED else given["verb"]
        return Permission(verb, resource.group, path, given.get("name", ""))

    def around(self, handle: Callable[[], Any]) -> Any:
        api, signed_in = self.api, self.caller.impersonator or self.user
        if not (rule := audit.rule_for(api.store.options.audit_policy, signed_in, self.namespace, self.asked)):
            return handle()
        identity = api.dice.uid()
        self._log(rule, identity, "RequestReceived", {})
        try:
            answer = handle()
        except StatusError as error:
            status = {"status": "Failure", "message": error.message, "reason": error.reason}
            details = {key: value for key, value in error.details.items() if value}
            self._finish(rule, identity, status | {"details": details, "code": error.code}, None)
            raise
        self._finish(rule, identity, self._success(answer), answer)
        return answer

    def _success(self, answer: Any) -> Json:
        resource, verb = self.resource, self.asked.verb
        if self.given["subresource"] in _UPGRADED:
            return {"code": 101}
        is_gone = verb == "delete" and not dig(answer, "metadata", "finalizers")
        if is_gone and resource.kind_id not in (*_RETURNED_WHEN_DELETED, "Namespace"):
            details = {"name": name_of(answer), "group": resource.group, "kind": resource.plural, "uid": uid_of(answer)}
            return {"status": "Success", "details": {key: it for key, it in details.items() if it}, "code": 200}
        return {"code": 201 if verb == "create" else 200}

    def _finish(self, rule: Json, identity: str, status: Json, answer: Any) -> None:
        status = {"metadata": {}} | {key: value for key, value in status.items() if value}
        depth, body = audit.LEVELS.index(rule["level"]), self.given.get("obj", self.given.get("patch"))
        if "status" in status:
            answer = {"kind": "Status", "apiVersion": "v1"} | status
        elif self.asked.verb == "list":
            answer = {"kind": f"{self.resource.kind}List", "apiVersion": self.resource.api_version, "items": answer}
        outcome: Json = {"responseStatus": status}
        outcome |= {"requestObject": body} if depth >= 2 and body is not None else {}
        outcome |= {"responseObject": answer} if depth >= 3 and isinstance(answer, dict) else {}
        for stage in ("ResponseStarted", "ResponseComplete")[self.given["subresource"] not in (*_UPGRADED, "log") :]:
            self._log(rule, identity, stage, outcome)

    def _log(self, rule: Json, identity: str, stage: str, outcome: Json) -> None:
        if stage in rule["omitStages"]:
            return
        api, caller, resource, asked = self.api, self.caller, self.resource, self.asked
        name = asked.name or (dig(self.given, "obj", "metadata", "name") if outcome else "")
        subject = {"resource": resource.plural, "namespace": self.namespace, "name": name, "apiGroup": resource.group}
        subject |= {"apiVersion": resource.api_version.rpartition("/")[2], "subresource": self.given["subresource"]}
        now = format_micro_time(api.clock.now_ms)
        event: Json = {"kind": "Event", "apiVersion": "audit.k8s.io/v1", "level": rule["level"], "auditID": identity}
        event |= {"stage": stage, "requestURI": self._path(), "verb": asked.verb}
        event |= {"user": (caller.impersonator or self.user).info}
        event |= {"impersonatedUser": self.user.info} if caller.impersonator and outcome else {}
        event |= {"sourceIPs": [caller.address], "userAgent": caller.agent}
        event |= {"objectRef": {key: value for key, value in subject.items() if value}}
        event |= outcome | {"requestReceivedTimestamp": now, "stageTimestamp": now}
        if outcome:
            allowed, reason = rbac.explain(api, self.user, self.namespace, asked._replace(verb=self.given["verb"]))
            decision = "allow" if allowed else "forbid"
            event["annotations"] = {"authorization.k8s.io/decision": decision, "authorization.k8s.io/reason": reason}
        api.write_audit(marshal(event, sort_keys=False) + "\n")

    def _path(self) -> str:
        resource = self.resource
        inside = ("namespaces", self.namespace) if resource.namespaced and self.namespace else ()
        parts = ("apis" if resource.group else "api", resource.api_version, *inside, resource.plural)
        return "/" + "/".join(filter(None, (*parts, self.asked.name, self.given["subresource"])))
