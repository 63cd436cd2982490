"""Files that come from the page."""

import posixpath

from playground.sandbox.call import valid_text
from playground.sandbox.files import Entry, check_quota
from playground.sandbox.inputs import Upload
from playground.sandbox.screen import Screen
from playground.sandbox.shell import Shell
from playground.sandbox.stops import Stop


def upload(action: Upload, shell: Shell, screen: Screen) -> None:
    write_file(shell, posixpath.basename(valid_text(action.name)), action.content)


def write_file(shell: Shell, path: str, content: bytes) -> None:
    """Checked ahead, so that an editor whose text does not fit stays open."""
    files, tree = shell.files(), shell.tree()
    check_quota({**tree, files.absolute(path): Entry("file", 0, content)}, shell.run.cluster.api.limits)
    try:
        files.write(path, content)
    except OSError as error:
        raise Stop(1, f"bash: {path}: {error.strerror}\n") from None
