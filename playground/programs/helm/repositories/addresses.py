"""Where the charts of a repository's address lie on the sandbox's machine. Lessons put theirs there."""

import posixpath

BUILT_IN_ADDRESS = "https://charts.playground.test"
_ROOT = "/srv/charts"


def folder_for(address: str) -> str:
    return _ROOT + posixpath.normpath("/" + address.partition("://")[2].lstrip("/"))
