"""Reads and checks the command line of `kubectl debug`."""

from typing import NamedTuple

from playground.machinery.decoding import DecodingError, normalize
from playground.machinery.go.golang import quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.commands.debug.profiles import PROFILES
from playground.programs.kubectl.commands.run import IMAGE_REFERENCE, PULL_POLICIES
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.selecting.resource_types import schema_for

_LEGACY = (
    "--profile=legacy is deprecated and will be removed in the future. "
    'It is recommended to explicitly specify a profile, for example "--profile=general".\n'
)
_TARGETING = (
    "Targeting container {}. If you don't see processes from this container "
    "it may be because the container runtime doesn't support this feature.\n"
)


class Options(NamedTuple):
    names: list[str]
    words: list[str]
    """Those after `--`."""
    env: list[Json]
    images: dict[str, str]
    custom: Json


def read_options(call: KubectlCall) -> Options:
    flags, dash = call.flags, len(call.args) if call.dash is None else call.dash
    env = [{"name": name, "value": value} for name, value in _pairs(call, "env").items()]
    images = _pairs(call, "set-image")
    if flags["profile"] not in PROFILES:
        raise KubectlError(f"unknown profile: {flags['profile']}")
    options = Options(call.args[:dash], call.args[dash:], env, images, _custom(call))
    if problem := _problem(call, options):
        raise KubectlError(problem)
    if flags["target"] and not flags["quiet"]:
        call.out(_TARGETING.format(quote(flags["target"])))
    if flags["tty"] and not flags["stdin"]:
        raise KubectlError("-i/--stdin is required for containers with -t/--tty=true")
    if any(map(options.custom.get, ("name", "command", "image", "lifecycle", "volumeDevices"))):
        raise KubectlError("name, command, image, lifecycle and volume devices are not modifiable via custom profile")
    if flags["profile"] == "legacy":
        call.err(_LEGACY)
    return options


def _problem(call: KubectlCall, options: Options) -> str:
    flags = call.flags
    image, has_container = flags["image"], flags["image"] or flags["container"]
    if flags["attach"] and not has_container:
        return "you must specify --container or create a new container using --image in order to attach."
    if flags["copy-to"]:
        if not (image or options.images or options.words):
            return "you must specify --image, --set-image or command arguments."
        if options.words and not has_container:
            return "you must specify an existing container or a new image when specifying args."
    elif misplaced := next((name for name in ("replace", "same-node", "set-image") if flags[name]), None):
        return f"--{misplaced} may only be used with --copy-to."
    elif not image:
        return "you must specify --image when not using --copy-to."
    if image and not IMAGE_REFERENCE.fullmatch(image):
        return f"invalid image name {quote(image)}: invalid reference format"
    if not options.names and not call.names_files:
        return "NAME or filename is required for debug"
    if flags["image-pull-policy"] not in ("", *PULL_POLICIES):
        return f"invalid image pull policy: {flags['image-pull-policy']}"
    for name, image in options.images.items():
        if not IMAGE_REFERENCE.fullmatch(image):
            return f"invalid image name {quote(image)} for container {quote(name)}: invalid reference format"
    if flags["target"] and flags["copy-to"]:
        return "--target is incompatible with --copy-to. Use --share-processes instead."
    return ""


def _pairs(call: KubectlCall, flag: str) -> dict[str, str]:
    """A value with a single `=` is one pair, commas and all."""
    pairs = {}
    for text in call.flags[flag]:
        for pair in text.split(",") if text.count("=") > 1 else [text]:
            name, equals, value = pair.partition("=")
            if not equals:
                why = f"{pair} must be formatted as key=value"
                raise call.usage_error(f'invalid argument {quote(text)} for "--{flag}" flag: {why}')
            pairs[name] = value
    return pairs


def _custom(call: KubectlCall) -> Json:
    if not (path := call.flags["custom"]):
        return {}
    try:
        text = call.context.files.read(path).decode(errors="replace")
        spec = schema_for(call.discovery, {"apiVersion": "v1", "kind": "Pod"}).fields["spec"].type
        return normalize(spec.fields["containers"].type.item, load_value(text, call.context.limits) or {})
    except OSError as error:
        raise file_error("must pass a container spec json file for custom profile: open", path, error) from None
    except (ManifestSyntaxError, DecodingError) as error:
        raise KubectlError(f"{path} does not contain a valid container spec: {error}") from None
