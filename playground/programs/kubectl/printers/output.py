"""The `-o` flags that most verbs have, and printing an object as they ask."""

from collections.abc import Callable, Sequence

from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json, dig
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.json import to_json
from playground.programs.kubectl.printers.templates import TEMPLATE_FORMATS, template_printer

FORMATS = ("json", "yaml", "name", *TEMPLATE_FORMATS)

DRY_RUN_NOTES = {"": "", "client": " (dry run)", "server": " (server dry run)"}


def output_flags(formats: Sequence[str] = FORMATS, default: str = "") -> tuple[Flag, ...]:
    return (
        Flag(
            "output",
            f"How to print the result: {', '.join(formats)}.",
            short="o",
            default=default,
            choices=tuple(sorted(formats)),
        ),
        Flag("template", "The template, or its file, for an output format that needs one; alone, a Go template."),
        Flag("allow-missing-template-keys", "Let a template name fields that are not there.", "bool", default=True),
        Flag("show-managed-fields", "Keep metadata.managedFields in JSON and YAML.", "bool"),
    )


OUTPUT_FLAGS = output_flags()


def output_format(call: KubectlCall) -> str:
    """What `-o` says, or implies; empty for the verb's own way of reporting."""
    if call.flags.get("template") and not (call.flags.given("output") and call.flags["output"]):
        return "go-template"
    return str(call.flags.get("output", ""))


def as_list(objects: list[Json]) -> Json:
    return {"apiVersion": "v1", "items": objects, "kind": "List", "metadata": {"resourceVersion": ""}}


def reference(obj: Json) -> str:
    """For example `deployment.apps/web`."""
    group = obj.get("apiVersion", "").rpartition("/")[0]
    kind = obj["kind"].lower() + (f".{group}" if group else "")
    return f"{kind}/{dig(obj, 'metadata', 'name') or '<unknown>'}"


class Printer:
    """Prints results. Making one fails if the flags are wrong, so a verb does that before it changes anything.

    YAML documents from one printer are separated by `---`. Where kubectl leaves that out, as `label` does, make a
    printer for each object.
    """

    def __init__(self, call: KubectlCall, allowed: Sequence[str] = FORMATS) -> None:
        self._call = call
        self.printed = 0
        asked = output_format(call)
        self.format = asked.lower()
        self._template: Callable[[Json], None] | None = None
        if self.format not in ("", "name", "json", "yaml"):
            self._template = template_printer(call, asked)
            if not self._template:
                raise KubectlError(
                    f"unable to match a printer suitable for the output format {quote(asked)}, "
                    f"allowed formats are: {','.join(sorted(allowed))}"
                )

    @property
    def shows_objects(self) -> bool:
        """Whether it prints an object's content, and not only its name."""
        return self.format not in ("", "name")

    def print(self, obj: Json, operation: str = "", *, typed: bool = False) -> None:
        """Print `pod/web created (dry run)`, or the object in the format asked for.

        A `typed` object is a Go struct to kubectl, and its JSON has `kind` first and its other keys as given.
        """
        if self._template:
            self._template(obj)
        elif self.format == "json":
            self._call.out(to_json({"kind": obj["kind"]} | obj if typed else obj, sort_keys=not typed))
        elif self.format == "yaml":
            self._call.out(("---\n" if self.printed else "") + to_yaml(obj))
        else:
            note = f" {operation}{DRY_RUN_NOTES[self._call.dry_run]}" if operation and not self.format else ""
            items = obj["items"] if obj["kind"] == "List" else [obj]
            self._call.out("".join(f"{reference(item)}{note}\n" for item in items))
        self.printed += 1
