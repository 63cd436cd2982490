"""`kubeadm token`."""

import json
import re
import string

from playground.cluster.client import Client
from playground.cluster.client.machines import read_login
from playground.machinery.clock import format_timestamp
from playground.machinery.core.bootstrap_tokens import FORM, NAME_PREFIX, NODE_GROUP, BootstrapToken
from playground.machinery.errors import AlreadyExists, StatusError
from playground.machinery.go.golang import marshal, quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.machinery.pki import certificates, kubeadm
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm.call import ADMIN_CONF, KubeadmCall, KubeadmError, residual, table, unsimulated
from playground.programs.kubectl.flags import Flag

USAGES = ("signing", "authentication")
TTL_MS = certificates.DAY_MS
_WHOLE, _ID = (quote(rf"\A{pattern}\z") for pattern in (FORM.pattern, "([a-z0-9]{6})"))
_GROUP = "system:bootstrappers:[a-z0-9:-]{0,255}[a-z0-9]"


def generate(call: KubeadmCall) -> str:
    letters = "".join(call.program.context.dice.choice(string.ascii_lowercase + string.digits) for _ in range(22))
    return f"{letters[:6]}.{letters[6:]}"


def checked(text: str) -> str:
    if not FORM.fullmatch(text):
        raise KubeadmError(f"the bootstrap token {quote(text)} was not of the form {_WHOLE}")
    return text


def expiration(call: KubeadmCall, ttl_ms: int) -> str:
    return format_timestamp(call.now_ms + ttl_ms) if ttl_ms > 0 else ""


def store(client: Client, token: BootstrapToken) -> Json:
    try:
        return client.create("Secret", "kube-system", token.secret())
    except AlreadyExists:
        raise KubeadmError(f"a token with id {quote(token.id)} already exists") from None


def _kubeconfig(call: KubeadmCall) -> str:
    """As kubectl would find it, and only then kubeadm's own."""
    if call.flags.given("kubeconfig"):
        return str(call.flags["kubeconfig"])
    own = (
        call.program.env.get("KUBECONFIG", "").partition(":")[0]
        or f"{call.program.env.get('HOME', '/root')}/.kube/config"
    )
    return ADMIN_CONF if not call.exists(own) and call.exists(ADMIN_CONF) else own


def _create(call: KubeadmCall) -> None:
    flags, path = call.flags, _kubeconfig(call)
    text, usages, groups = checked(call.args[0]) if call.args else generate(call), flags["usages"], flags["groups"]
    problems = {}
    if unknown := [usage for usage in usages if usage not in USAGES]:
        problems["usages"] = (
            f"invalid bootstrap token usage string: {','.join(unknown)}, valid usage options: {','.join(USAGES)}"
        )
    if groups and "authentication" not in usages:
        problems["groups"] = 'token groups cannot be specified unless --usages includes "authentication"'
    elif group := next((group for group in groups if not re.fullmatch(_GROUP, group)), None):
        problems["groups"] = rf"bootstrap group {quote(group)} is invalid (must match \A{_GROUP}\z)"
    if listed := [
        f"bootstrapTokens.0.{name}: Invalid value: {marshal(flags[name])}: {why}" for name, why in problems.items()
    ]:
        raise KubeadmError(f"[{', '.join(listed)}]" if len(listed) > 1 else listed[0])
    if flags["certificate-key"] and not flags["print-join-command"]:
        raise KubeadmError("cannot use --certificate-key without --print-join-command")
    token = BootstrapToken(text, expiration(call, flags["ttl"]), tuple(usages), tuple(groups), flags["description"])
    store(call.client(path), token)
    if not flags["print-join-command"]:
        call.out(text)
        return
    login = read_login(call.machine.read, call.program.files.absolute(path), call.program.host.limits)
    if not (authority := certificates.load(login.authority.encode("latin-1"))):
        raise KubeadmError("failed to get join command: no CA certificates found in kubeconfig")
    more = f"--control-plane --certificate-key {flags['certificate-key']}" * bool(flags["certificate-key"])
    pin = f"--discovery-token-ca-cert-hash {kubeadm.public_key_pin(authority)}"
    call.out(f"kubeadm join {login.server.removeprefix('https://')} --token {text} {pin} {more}")


def _delete(call: KubeadmCall) -> None:
    if not call.args:
        raise KubeadmError(f"missing argument; 'token delete' is missing token of form {_WHOLE} or {_ID}")
    client = call.client(_kubeconfig(call))
    for text in call.args:
        if not re.fullmatch(r"[a-z0-9]{6}", text) and not FORM.fullmatch(text):
            raise KubeadmError(f"given token didn't match pattern {_WHOLE} or {_ID}")
        try:
            client.delete("Secret", "kube-system", NAME_PREFIX + text[:6])
        except StatusError as error:
            raise KubeadmError(f"failed to delete bootstrap token {quote(text[:6])}: {error.message}") from None
        call.out(f"bootstrap token {quote(text[:6])} deleted")


def _list(call: KubeadmCall) -> None:
    if (form := call.flags["output"]) not in ("text", "json", "yaml"):
        raise unsimulated(f"--output={form}")
    tokens = list(filter(None, map(BootstrapToken.of, call.client(_kubeconfig(call)).list("Secret", "kube-system"))))
    for number, token in enumerate(tokens):
        fields = {"token": token.text, "description": token.description, "expires": token.expiration}
        given = {
            key: value
            for key, value in (fields | {"usages": [*token.usages], "groups": [*token.groups]}).items()
            if value
        }
        data = {"kind": "BootstrapToken", "apiVersion": "output.kubeadm.k8s.io/v1alpha3"} | given
        if form != "text":
            call.program.out(
                json.dumps(data, indent=4) + "\n" if form == "json" else "---\n" * bool(number) + to_yaml(data)
            )
            continue
        ttl = "<forever>" if token.end_ms is None else residual(token.end_ms - call.now_ms)
        row = f"{token.text:23}", f"{ttl:9}", token.expiration or "<never>", f"{','.join(token.usages) or '<none>':22}"
        cells = *row, f"{token.description or '<none>':56}", ",".join(token.groups) or "<none>"
        # kubeadm aligns each row as it prints it, so only the first lines up with the header.
        call.out(
            *table([("TOKEN", "TTL", "EXPIRES", "USAGES", "DESCRIPTION", "EXTRA GROUPS")] * (not number) + [cells])
        )


_CREATE_FLAGS = (
    Flag("certificate-key", "With --print-join-command, print the command for a control plane."),
    Flag("description", "What the token is for."),
    Flag("groups", "The groups that its holder is in.", "slice", default=[NODE_GROUP]),
    Flag("print-join-command", "Print the whole kubeadm join command.", "bool"),
    Flag("ttl", "How long it lasts. 0 is for ever.", "duration", default=TTL_MS),
    Flag("usages", "signing, authentication, or both.", "slice", default=USAGES),
    *unsimulated_flags(valued="config"),
)
COMMAND: Command[KubeadmCall] = Command(
    "token",
    "Manage the tokens with which machines join",
    flags=[
        Flag("kubeconfig", "The kubeconfig to reach the cluster with.", default=ADMIN_CONF),
        *unsimulated_flags("dry-run"),
    ],
    subcommands=[
        Command("create", "Create a token in the cluster", _create, _CREATE_FLAGS, usage="[token]"),
        Command("delete", "Delete tokens", _delete, usage="[token-value] ..."),
        Command("generate", "Print a random token, and create nothing", lambda call: call.out(generate(call))),
        Command("list", "List the tokens", _list, [Flag("output", "text, json or yaml.", short="o", default="text")]),
    ],
)
