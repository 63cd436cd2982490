"""Where the charts of a repository's address lie on the sandbox's machine. Lessons put theirs there."""

import posixpath

from playground.host.users import HOME

BUILT_IN_ADDRESS = "https://charts.playground.test"
_ROOT = f"{HOME}/.local/share/chart-repositories"


def folder_for(address: str) -> str:
    return _ROOT + posixpath.normpath("/" + address.partition("://")[2].lstrip("/"))
