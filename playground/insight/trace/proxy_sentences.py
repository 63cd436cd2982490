"""In words, what an Ingress or a Gateway does with a request."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.cluster.network import proxies
from playground.cluster.network.ingress.listeners import attachments_of
from playground.cluster.network.steps import Finding, Step
from playground.insight.routes.faults import NO_BACKEND, fault_of, faults_of
from playground.insight.routes.targets import target_at
from playground.insight.trace.following import Trace
from playground.insight.wording import say
from playground.machinery.objects import Json, name_of
from playground.messages import N_, Message

LISTENER = N_("The listener `%(text)s` of `%(name)s` takes the request.")
RULE = N_("The rule `%(text)s` of `%(name)s` matches.")
BACKEND = N_("The Service `%(text)s` gets %(more)s of these requests.")
REWRITE = N_("The path is rewritten to `%(text)s`.")
REDIRECT = N_("The request is redirected to `%(text)s`.")
OUT_OF_RANGE = N_("The source `%(text)s` is not among the addresses that are let in.")
NO_LISTENER = N_("No listener on this port is for the host `%(text)s`.")
NO_RULE = N_("No rule matches the host `%(text)s` with the path `%(more)s`.")
CHOICES = N_("These exist: `%(choices)s`")
OTHER_CERTIFICATE = N_("The certificate `%(subject)s` is not for `%(name)s`, so a client that checks it gives up.")
_SENTENCES = {
    "listener": LISTENER,
    "rule": RULE,
    "backend": BACKEND,
    "rewrite": REWRITE,
    "redirect": REDIRECT,
    "source-range": OUT_OF_RANGE,
    "no-listener": NO_LISTENER,
    "no-rule": NO_RULE,
    "no-backend": NO_BACKEND,
}
STAGES: dict[Finding, str] = {
    "listener": "", "rule": "", "source-range": "", "no-listener": "", "no-rule": "",
    "backend": "Backend", "no-backend": "Backend", "flawed-backend": "Backend", "rewrite": "HTTP", "redirect": "HTTP",
}  # fmt: skip
"""Empty where it is the kind of the object that decides."""
_MOST_SHOWN = 5


def sentence_for(cluster: Cluster, step: Step) -> Message:
    text, more, *_ = (*step.texts, "", "")
    if step.finding == "flawed-backend" and step.via:
        return fault_of(cluster.api, target_at(step.via, text))
    return say(_SENTENCES[step.finding], text=text or '""', more=more, name=step.via and name_of(step.via))


def remarks_on(cluster: Cluster, trace: Trace) -> Iterator[Message]:
    """What may be behind a request that finds no rule or listener, or the wrong certificate."""
    stop, certificate = trace.stop, trace.certificate
    if stop and stop.finding in ("no-listener", "no-rule"):
        choices = stop.texts[1 if stop.finding == "no-listener" else 2 :]
        yield from [say(CHOICES, choices=", ".join(choices[:_MOST_SHOWN]))] * bool(choices)
    if stop and stop.finding in ("no-listener", "no-rule", "closed"):
        yield from [fault for obj in _left_out(cluster, stop) for fault in faults_of(cluster.api, obj)[:1]][
            :_MOST_SHOWN
        ]
    if certificate and any(step.via for step in trace.steps) and not certificate.covers(trace.url.host):
        yield say(OTHER_CERTIFICATE, subject=certificate.subject, name=trace.url.host)


def _left_out(cluster: Cluster, stop: Step) -> list[Json]:
    """The objects that were perhaps meant to take the request."""
    api = cluster.api
    if stop.finding != "no-rule":
        return list(filter(None, [stop.via or proxies.gateway_at(api, stop.peer.address if stop.peer else "")]))
    if stop.via and stop.via["kind"] == "Gateway":
        routes = proxies.understood(api, proxies.HTTP_ROUTE)
        return [route for route in routes if not all(it.listeners for it in attachments_of(api, route))]
    return [it for it in api.list("Ingress") if not proxies.serves_ingress(api, it)]
