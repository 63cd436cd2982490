"""Admission webhooks. Nothing here serves one, so each call fails, and its `failurePolicy` decides."""

from typing import ClassVar

from playground.cluster.admission.reviewed_request import ReviewedRequest
from playground.cluster.apiserver.admission import Attributes, ConfigurablePlugin, configured_refusal
from playground.cluster.apiserver.reader import Reader
from playground.cluster.kinds.admission_registration.client_config import call_failure
from playground.machinery.cel.values import EvaluationError
from playground.machinery.errors import InternalError


class _Webhooks(ConfigurablePlugin):
    configured_by: ClassVar[str]

    def _call(self, api: Reader, write: Attributes) -> None:
        if not api.store.of_kind(self.configured_by) or (request := ReviewedRequest(api, write)).is_exempt:
            return
        for hook in (hook for each in api.list(self.configured_by) for hook in each.get("webhooks", ())):
            if hook["failurePolicy"] == "Ignore" or not request.is_selected(hook):
                continue
            if not any(request.meets(rule, hook["matchPolicy"]) for rule in hook.get("rules", ())):
                continue
            try:
                if not request.meets_conditions(hook, request.variables):
                    continue
            except EvaluationError as error:
                raise configured_refusal(write.forbidden(str(error))) from None
            why = f"failed to call webhook: {call_failure(api, hook['clientConfig'], hook['timeoutSeconds'])}"
            message = f'Internal error occurred: failed calling webhook "{hook["name"]}": {why}'
            raise configured_refusal(InternalError(message))


class MutatingAdmissionWebhook(_Webhooks):
    configured_by = "MutatingWebhookConfiguration"

    def mutate(self, api: Reader, write: Attributes) -> None:
        self._call(api, write)


class ValidatingAdmissionWebhook(_Webhooks):
    configured_by = "ValidatingWebhookConfiguration"

    def validate(self, api: Reader, write: Attributes) -> None:
        self._call(api, write)
