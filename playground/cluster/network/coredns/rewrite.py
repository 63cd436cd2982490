"""The `rewrite` plugin, for names."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.cluster.network.coredns.corefile import CorefileError, Directive
from playground.cluster.network.coredns.plugin import Handler, Plugin, Query
from playground.host.dns import DnsRecord, DnsReply
from playground.machinery.go.golang import quote

_MATCHES = ("exact", "prefix", "suffix", "substring", "regex")
_OTHER_FIELDS = ("class", "cname", "edns0", "rcode", "ttl", "type")
Rewriter = Callable[[str], str | None]
"""From one name with its last dot to another. None if it does not match."""


class _Rule(NamedTuple):
    question: Rewriter
    answers: Sequence[Rewriter]
    restores_name: bool
    stops: bool


class Rewrite(Plugin):
    """All the `rewrite` directives of a server block, which are added in order."""

    def __init__(self, directive: Directive, zones: Sequence[str]) -> None:
        self._rules = [_rule(directive)]

    def add(self, other: "Rewrite") -> None:
        self._rules += other._rules

    def answer(self, query: Query, rest: Handler) -> DnsReply:
        name, applied = f"{query.name}.", []
        for rule in self._rules:
            if (rewritten := rule.question(name)) is not None:
                applied.append((rule, name, name := rewritten))
                if rule.stops:
                    break
        reply = rest(query._replace(name=name.removesuffix(".")))
        for rule, before, after in reversed(applied):
            reply = reply._replace(answers=[_restored(record, rule, before, after) for record in reply.answers])
        return reply


def _restored(record: DnsRecord, rule: _Rule, before: str, after: str) -> DnsRecord:
    name = f"{record.name}."
    if rule.restores_name and name == after:
        name = before
    for rewriter in rule.answers:
        name = rewriter(name) or name
    return record._replace(name=name.removesuffix("."))


def _rule(directive: Directive) -> _Rule:
    words = [*directive.args, *(word for line in directive.block for word in (line.name, *line.args))]
    stops = words[:1] != ["continue"]
    field, *words = (words[1:] if words[:1] in (["stop"], ["continue"]) else words) or [""]
    if not field:
        raise CorefileError("no rule type specified for rewrite")
    if field in _OTHER_FIELDS:
        raise CorefileError(f"rewriting the {field} is not simulated here")
    if field != "name":
        raise CorefileError(f"invalid rule type {quote(field)}")
    if len(words) < 2:
        raise CorefileError("too few arguments for a name rule")
    match, source, target, *rest = ["exact", *words] if len(words) == 2 else words
    if match not in _MATCHES:
        raise CorefileError(
            f"name rule supports only exact, prefix, suffix, substring, and regex name matching, received: {match}"
        )
    answers, restores_name = [], match == "exact"
    while rest:
        match rest:
            case ["answer", *rest]:
                pass
            case ["auto", *rest]:
                restores_name = True
            case ["name", pattern, replacement, *rest]:
                answers.append(_by_pattern(pattern, replacement))
            case _:
                raise CorefileError(f"invalid type {quote(rest[0])} for answer rule for a name rule")
    return _Rule(
        _rewriter(match, source.lower(), target.lower()) if match != "regex" else _by_pattern(source, target),
        answers,
        restores_name,
        stops,
    )


def _rewriter(match: str, source: str, target: str) -> Rewriter:
    if match in ("exact", "suffix"):
        source, target = _closed(source), _closed(target)
    pattern = {"exact": "^%s$", "prefix": "^%s", "suffix": "%s$", "substring": "%s"}[match] % re.escape(source)
    return lambda name: re.sub(pattern, lambda _: target, name) if re.search(pattern, name) else None


def _by_pattern(source: str, target: str) -> Rewriter:
    try:
        pattern = re.compile(source)
    except re.error:
        raise CorefileError(f"invalid regex pattern in a name rule: invalid regex matching pattern: {source}") from None

    def rewritten(name: str) -> str | None:
        if not (found := pattern.search(name)):
            return None
        groups = {f"{{{index}}}": text or "" for index, text in enumerate((found[0], *found.groups()))}
        return _closed(re.sub(r"\{\d+\}", lambda place: groups.get(place[0], place[0]), target))

    return rewritten


def _closed(name: str) -> str:
    return name.removesuffix(".") + "."
