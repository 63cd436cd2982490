"""What a page needs to show an open editor."""

from dataclasses import dataclass

from playground.host.bash import joiners
from playground.host.files import Files
from playground.host.users import HOME
from playground.programs.jobs import Editor, Keys
from playground.sandbox.terminal.editor import file_text

_SETTINGS_FILES = {"vim": f"{HOME}/.vimrc", "nano": f"{HOME}/.nanorc"}
_MOST_SETTINGS_BYTES = 20_000


@dataclass(frozen=True)
class OpenFile:
    id: str
    name: str
    path: str
    folder: str
    """The working directory."""
    text: str
    """As last saved."""
    changed_to: str | None
    """What the file holds instead, which is nothing if it has gone."""
    keys: Keys
    settings: str
    start_at: str


def open_file_of(editor: Editor, files: Files, most_bytes: int) -> OpenFile:
    def text_of(path: str, size: int) -> str:
        return file_text.shown(file_text.decoded(files.content_of(path) or b"", size))

    text, present = file_text.shown(editor.text), text_of(editor.current_name, most_bytes)
    return OpenFile(
        id=editor.id,
        name=editor.current_name,
        path=files.absolute(editor.current_name),
        folder=joiners.restored(files.cwd),
        text=text,
        changed_to=None if present == text else present,
        keys=editor.keys,
        settings=text_of(_SETTINGS_FILES[editor.keys], _MOST_SETTINGS_BYTES),
        start_at=editor.start_at,
    )
