"""What the playground adds to helm's usual errors."""

import re

from playground.messages import N_

_TIPS = {
    "has no internet|non-absolute URLs|repo \\S+ not found|no repositories (configured|found\\.)": N_(
        "This repository is within reach: `helm repo add playground https://charts.playground.test`. "
        "Then `helm search repo` lists its charts."
    ),
    "cannot reuse a name": N_(
        "That release exists, even if it failed. Change it with `helm upgrade`, or uninstall it first."
    ),
    "has no deployed releases|release: not found": N_(
        "A release belongs to a namespace. `helm list -A` shows them all, and `-n` chooses one."
    ),
    "failed to create: namespaces": N_("Helm creates the namespace only if you add `--create-namespace`."),
    "must either provide a name": N_("Name the release first and then the chart, as in `helm install shop ./shop`."),
    "nil pointer evaluating": N_(
        "A part of that path is missing from the values. Check its spelling, or guard it with `with` or `if`."
    ),
    "can't evaluate field (Values|Release|Chart|Files)": N_(
        "Inside `range` and `with`, the dot is the current item. `$` is still the top, as in `$.Values`."
    ),
    "YAML parse error": N_(
        "The line is one of the rendered text, which `helm template --debug` prints. Check `indent` and `nindent`."
    ),
    "expected string, got &|cannot unmarshal (number|bool) into Go struct field .* of type string": N_(
        "Kubernetes wants a string there. Add `| quote` in the template."
    ),
    "incompatible types for comparison": N_(
        "A number from a values file is a float. Convert it before you compare it, as in `eq (int .Values.replicas) 1`."
    ),
    "invalid ownership metadata": N_(
        "An object of that name was not made by this release. Delete it, use another name, or add `--take-ownership`."
    ),
    "conflict occurred while applying": N_(
        "Something other than Helm has set that field. `--force-conflicts` takes it back."
    ),
    "missing in charts/ directory": N_("`helm dependency update` fetches the subcharts that Chart.yaml lists."),
}


def tip_for(error: str) -> str | None:
    return next((tip for pattern, tip in _TIPS.items() if re.search(pattern, error)), None)
