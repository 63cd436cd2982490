"""`kubectl describe` for ConfigMaps, Secrets and ServiceAccounts"""

from playground.machinery.core.secrets import ACCOUNT_NAME, TOKEN_TYPE, contents_of
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, annotations_of, name_of, namespace_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines


def config_map(obj: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(obj)
    yield from text.labels_and_annotations(obj)
    yield from ("", "Data", "====")
    for key, value in sorted(obj.get("data", {}).items()):
        yield from (f"{key}:", "----", value, "")
    yield from ("", "BinaryData", "====")
    contents = contents_of(obj)
    yield from (f"{key}: {len(contents[key])} bytes" for key in sorted(obj.get("binaryData", ())))
    yield ""


def secret(obj: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(obj)
    yield from text.labels_and_annotations(obj)
    yield from ("", f"Type:\t{obj['type']}", "", "Data", "====")
    for key, content in sorted(contents_of(obj).items()):
        is_shown = (key, obj["type"]) == ("token", TOKEN_TYPE)
        yield f"{key}:\t{content.decode(errors='replace')}" if is_shown else f"{key}:\t{len(content)} bytes"


def service_account(account: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(account)
    yield from text.labels_and_annotations(account)
    try:
        secrets = {name_of(each): each for each in surroundings.client.list("Secret", namespace_of(account))}
    except Forbidden:
        secrets = None
    for title, field in (("Image pull secrets", "imagePullSecrets"), ("Mountable secrets", "secrets")):
        names = (each.get("name", "") for each in account.get(field, ()))
        yield from text.listing(title, (n if secrets is None or n in secrets else f"{n} (not found)" for n in names))
    tokens = (each for each in (secrets or {}).values() if each["type"] == TOKEN_TYPE)
    own = (name_of(each) for each in tokens if annotations_of(each)[ACCOUNT_NAME] == name_of(account))
    yield from text.listing("Tokens", own)
