"""`kubectl describe service`"""

from playground.cluster.objects import Json
from playground.kubectl.describe import text
from playground.kubectl.describe.surroundings import Surroundings
from playground.kubectl.describe.text import NONE, Lines, optional


def describe(service: Json, surroundings: Surroundings) -> Lines:
    spec = service["spec"]
    yield from text.identity(service)
    yield from text.labels_and_annotations(service)
    yield f"Selector:\t{text.selector({'matchLabels': spec.get('selector', {})})}"
    yield f"Type:\t{spec['type']}"
    yield from optional("IP Family Policy", spec.get("ipFamilyPolicy"))
    yield f"IP Families:\t{','.join(spec.get('ipFamilies', ())) or NONE}"
    yield f"IP:\t{spec.get('clusterIP', '')}"
    yield f"IPs:\t{','.join(spec.get('clusterIPs', ())) or NONE}"
    for port in spec.get("ports", ()):
        yield f"Port:\t{port.get('name', '<unset>')}\t{port['port']}/{port['protocol']}"
        yield f"TargetPort:\t{port['targetPort']}/{port['protocol']}"
        yield f"Endpoints:\t{NONE}"
    yield f"Session Affinity:\t{spec['sessionAffinity']}"
    yield from optional("Internal Traffic Policy", spec.get("internalTrafficPolicy"))
