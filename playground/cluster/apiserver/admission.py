"""What an admission plugin is, and how a list of them is run. The plugins are in `cluster.admission`."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import ClassVar, Literal, NamedTuple, get_args

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.request import Request
from playground.machinery.discovery import Resource
from playground.machinery.errors import Forbidden, StatusError
from playground.machinery.objects import Json

Operation = Literal["create", "update", "delete"]
Warn = Callable[[Iterable[str]], None]
ANY_KIND = "*"


class Attributes(NamedTuple):
    """One write, as admission sees it."""

    request: Request
    operation: Operation
    resource: Resource
    obj: Json
    """For a deletion, the stored object, which must not be changed."""
    old: Json | None
    """The stored object that an update replaces."""
    warn: Warn | None
    """Takes warnings to a client. A controller reads none."""
    subresource: str = ""

    def forbidden(self, why: str) -> Forbidden:
        metadata = self.obj["metadata"]
        return Forbidden.of(self.resource, metadata.get("name") or metadata.get("generateName") or "Unknown", why)


class AdmissionPlugin:
    """It refuses a write by raising. All clusters share one instance, so it keeps no state."""

    is_on_by_default: ClassVar[bool] = True
    on_create: ClassVar[tuple[str, ...]] = ()
    """The ids of the kinds whose creation it is asked about."""
    on_update: ClassVar[tuple[str, ...]] = ()
    on_delete: ClassVar[tuple[str, ...]] = ()
    on_status: ClassVar[tuple[str, ...]] = ()
    """Those whose status it validates when a client writes that."""

    def mutate(self, api: Reader, write: Attributes) -> None:
        """Change `write.obj`, which has its defaults but has not been validated."""

    def validate(self, api: Reader, write: Attributes) -> None:
        """Judge an object that every plugin has mutated, and that has passed its kind's own validation."""

    def status_updates(self, api: Reader, write: Attributes) -> Iterable[tuple[Json, Json]]:
        """Other objects, each with the status that it gets once a new object is sure to be stored."""
        return ()


class ConfigurablePlugin(AdmissionPlugin):
    """The cluster's own objects say what it handles, which may be a client's write to a status too."""

    on_create = on_update = on_delete = (ANY_KIND,)


def configured_refusal(error: StatusError) -> StatusError:
    """Any write may meet one, so a controller that does not expect it is simply run again later."""
    error.is_configured = True
    return error


class Chain:
    """Plugins in order, sorted beforehand by what they handle."""

    def __init__(
        self, known: Sequence[AdmissionPlugin], enabled: Container[str] = (), disabled: Container[str] = ()
    ) -> None:
        self._known = known
        named = ((plugin, type(plugin).__name__) for plugin in known)
        plugins = [it for it, name in named if name in enabled or (it.is_on_by_default and name not in disabled)]
        self._enabled = plugins
        self._plugins: dict[tuple[Operation, str], list[AdmissionPlugin]] = {}
        for operation in get_args(Operation):
            handled = {plugin: getattr(plugin, f"on_{operation}") for plugin in plugins}
            for kind in {ANY_KIND}.union(*handled.values()):
                self._plugins[operation, kind] = [
                    it for it in plugins if kind in handled[it] or ANY_KIND in handled[it]
                ]

    def configured(self, enabled: Container[str], disabled: Container[str]) -> "Chain":
        """As with `--enable-admission-plugins` and `--disable-admission-plugins`."""
        return Chain(self._known, enabled, disabled)

    def plugins_for(self, operation: Operation, kind: str) -> Sequence[AdmissionPlugin]:
        return self._plugins.get((operation, kind)) or self._plugins[operation, ANY_KIND]

    def for_status(self, kind: str) -> Sequence[AdmissionPlugin]:
        return [
            plugin for plugin in self._enabled if isinstance(plugin, ConfigurablePlugin) or kind in plugin.on_status
        ]
