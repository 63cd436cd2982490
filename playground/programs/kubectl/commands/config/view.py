"""`kubectl config view`."""

import posixpath

from playground.machinery.objects import Json
from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.config.arguments import embedded
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import Printer, output_flags

_FILE_FIELDS = ("certificate-authority", "client-certificate", "client-key")
_HIDDEN = {f"{field}-data": "DATA+OMITTED" for field in _FILE_FIELDS} | {"token": "REDACTED", "password": "REDACTED"}


def run(call: KubectlCall) -> None:
    call.refuse_args()
    printer = Printer(call)
    if not call.flags["merge"] and not call.flags["kubeconfig"]:
        raise KubectlError("if merge==false a precise file must be specified")
    loaded = kubeconfig.load(call.context, call.flags)
    config = loaded.merged
    if call.flags["minify"]:
        _minify(config, call.flags["context"] or config["current-context"])
    for section in ("clusters", "users"):
        for name, entry in config[section].items():
            if call.flags["flatten"]:
                _flatten(call, entry, posixpath.dirname(loaded.origin(section, name)))
            elif not call.flags["raw"]:
                entry |= {field: mask for field, mask in _HIDDEN.items() if entry.get(field)}
    printer.print(kubeconfig.as_document(config), typed=True)


def _minify(config: Json, current: str) -> None:
    if not current:
        raise KubectlError("current-context must exist in order to minify")

    def keep(section: str, name: str) -> None:
        if name and name not in config[section]:
            raise KubectlError(f"cannot locate {section[:-1]} {name}")
        config[section] = {name: config[section][name]} if name else {}

    keep("contexts", current)
    keep("clusters", config["contexts"][current].get("cluster", ""))
    keep("users", config["contexts"][current].get("user", ""))
    config["current-context"] = current


def _flatten(call: KubectlCall, entry: Json, folder: str) -> None:
    for field in _FILE_FIELDS:
        if path := entry.pop(field, ""):
            entry[f"{field}-data"] = embedded(call, posixpath.join(folder, path))


COMMAND = KubectlCommand(
    "view",
    "Print the kubeconfig, with its secrets hidden",
    run,
    usage="[flags]",
    examples=[
        ("Show only what the current context uses", "kubectl config view --minify"),
        ("List the names of the users", "kubectl config view -o jsonpath='{.users[*].name}'"),
    ],
    flags=(
        Flag("flatten", "Put the content of certificate and key files in place of their paths.", "bool"),
        Flag("merge", "Merge all the kubeconfig files.", "bool", default=True),
        Flag("minify", "Leave out whatever the current context does not use.", "bool"),
        Flag("raw", "Show certificates, tokens and passwords too.", "bool"),
        *output_flags(default="yaml"),
    ),
)
