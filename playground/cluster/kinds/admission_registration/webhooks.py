from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.cluster.kinds.admission_registration.client_config import validate_client_config, validate_versions
from playground.cluster.kinds.admission_registration.expressions import validate_match_conditions
from playground.cluster.kinds.admission_registration.matching import (
    set_match_defaults,
    validate_rules,
    validate_selectors,
)
from playground.machinery import field
from playground.machinery.field import Errors, invalid, items, required
from playground.machinery.names import dns_subdomain_errors
from playground.machinery.objects import Json, dig, name_of


class ValidatingWebhookConfiguration(Strategy):
    columns = columns("NAME", "WEBHOOKS", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj.get("webhooks", ()))), age_of(obj, now_ms)]

    def starts_generation(self, obj: Json, old: Json) -> bool:
        return obj.get("webhooks") != old.get("webhooks")

    def set_defaults(self, obj: Json) -> None:
        for hook in obj.get("webhooks", ()):
            set_match_defaults(hook)
            hook.setdefault("failurePolicy", "Fail")
            hook.setdefault("timeoutSeconds", 10)
            dig(hook, "clientConfig", "service", default={}).setdefault("port", 443)

    def validate(self, obj: Json) -> Errors:
        names = set()
        for hook, path in items(obj, "webhooks", ""):
            yield from _validate_hook(hook, at := path[1:])
            if hook["name"] in names:
                yield field.duplicate(f"{at}.name", hook["name"])
            names.add(hook["name"])


class MutatingWebhookConfiguration(ValidatingWebhookConfiguration):
    def set_defaults(self, obj: Json) -> None:
        super().set_defaults(obj)
        for hook in obj.get("webhooks", ()):
            hook.setdefault("reinvocationPolicy", "Never")


def _validate_hook(hook: Json, at: str) -> Errors:
    if not (name := hook["name"]):
        yield required(f"{at}.name")
    elif errors := dns_subdomain_errors(name):
        yield invalid(f"{at}.name", name, ",".join(errors))
    elif name.count(".") < 2:
        yield invalid(f"{at}.name", name, "should be a domain with at least three segments separated by dots")
    yield from validate_rules(hook, at)
    yield from field.one_of(f"{at}.failurePolicy", hook["failurePolicy"], ("Fail", "Ignore"))
    if hook["sideEffects"]:
        yield from field.one_of(f"{at}.sideEffects", hook["sideEffects"], ("None", "NoneOnDryRun"))
    else:
        yield required(f"{at}.sideEffects", "must specify one of None, NoneOnDryRun")
    if not 1 <= hook["timeoutSeconds"] <= 30:
        yield invalid(
            f"{at}.timeoutSeconds", hook["timeoutSeconds"], "the timeout value must be between 1 and 30 seconds"
        )
    yield from validate_selectors(hook, at)
    yield from field.one_of(f"{at}.reinvocationPolicy", hook.get("reinvocationPolicy"), ("IfNeeded", "Never"))
    yield from validate_client_config(hook["clientConfig"], f"{at}.clientConfig")
    yield from validate_match_conditions(hook, at, has_params=False)
    yield from validate_versions(hook["admissionReviewVersions"], f"{at}.admissionReviewVersions")
