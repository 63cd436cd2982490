"""The registry inside the sandbox: its name, its one account, and which repositories are private."""

import base64
from typing import Literal

from playground.machinery.objects import dig, from_json

REGISTRY = "registry.playground.test"
ACCOUNT = "learner:playground"
Login = Literal["none", "wrong", "right"]


def is_in_registry(name: str) -> bool:
    return name.startswith(f"{REGISTRY}/")


def is_private(name: str) -> bool:
    return name.startswith(f"{REGISTRY}/private/")


def host_of(server: str) -> str:
    return server.rpartition("://")[2].partition("/")[0]


def dial_error(host: str) -> str:
    """Why no other registry can be reached."""
    host = "registry-1.docker.io" if host == "docker.io" else host
    name, _, port = host.partition(":")
    is_local = name in ("localhost", "127.0.0.1")
    why = f" 127.0.0.1:{port or 443}: connect: connection refused" if is_local else f": lookup {name}: no such host"
    return f'Get "https://{host}/v2/": dial tcp{why}'


def login_in(config: bytes) -> Login:
    """What a Docker `config.json`, or the older `.dockercfg`, holds for the registry."""
    try:
        data = from_json(config)
        entries = [it for server, it in dig(data, "auths", default=data).items() if host_of(server) == REGISTRY]
        accounts = [
            base64.b64decode(it["auth"]).decode() if it.get("auth") else f"{it.get('username')}:{it.get('password')}"
            for it in entries
        ]
    except (ValueError, AttributeError, TypeError):
        return "none"
    return "right" if ACCOUNT in accounts else "wrong" if accounts else "none"
