"""Nothing is created in a namespace that is missing or terminating, and three namespaces cannot be deleted."""

from playground.cluster.apiserver.admission import ANY_KIND, AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.objects import is_terminating, name_of, namespace_of

_IMMORTAL = ("default", "kube-public", "kube-system")


class NamespaceLifecycle(AdmissionPlugin):
    on_create = (ANY_KIND,)
    on_delete = ("Namespace",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        if write.operation == "delete":
            if name_of(write.obj) in _IMMORTAL:
                raise write.forbidden("this namespace may not be deleted")
        elif (namespace := namespace_of(write.obj)) and is_terminating(api.get("Namespace", "", namespace)):
            why = f"unable to create new content in namespace {namespace} because it is being terminated"
            raise write.forbidden(why)
