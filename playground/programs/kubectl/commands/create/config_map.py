"""kubectl create configmap"""

from playground.machinery.core.secrets import encoded
from playground.machinery.go.golang import quote
from playground.machinery.names import config_key_errors
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.data_sources import SOURCE_FLAGS, entries, name_by_content
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError


def run(call: KubectlCall) -> None:
    config_map: Json = new_object(call, "ConfigMap") | {"data": {}, "binaryData": {}}
    for key, content in entries(call):
        if errors := config_key_errors(key):
            raise KubectlError(f"{quote(key)} is not a valid key name for a ConfigMap: {','.join(errors)}")
        for section, title in (("data", "Data"), ("binaryData", "BinaryData")):
            if key in config_map[section]:
                place = f"{title} for ConfigMap {quote(name_of(config_map))}"
                raise KubectlError(f"cannot add key {quote(key)}, another key by that name already exists in {place}")
        try:
            config_map["data"][key] = content.decode()
        except UnicodeDecodeError:
            config_map["binaryData"][key] = encoded(content)
    name_by_content(call, config_map)
    submit(call, config_map, failure="failed to create configmap")


COMMAND = KubectlCommand(
    "configmap",
    "Create a ConfigMap from values or files",
    run,
    usage="NAME [--from-file=[key=]source] [--from-literal=key1=value1] [--dry-run=server|client|none]",
    examples=[
        ("Hold one setting", "kubectl create configmap settings --from-literal=mode=fast"),
        ("Hold a whole file under its name", "kubectl create configmap site --from-file=index.html"),
        ("Make a key of each line of a file", "kubectl create configmap settings --from-env-file=app.env"),
    ],
    flags=[*GENERATOR_FLAGS, *SOURCE_FLAGS],
    aliases=["cm"],
)
