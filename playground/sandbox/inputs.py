"""What a learner can do to a sandbox."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """Enter: one line or a pasted block. Incomplete input is kept until a later line completes it."""

    text: str
    is_typed: bool = False
    """At the prompt, where `!!` and its relatives recall history. Any other command is taken as it is."""


@dataclass(frozen=True)
class EndOfInput:
    """Ctrl-D on an empty line."""


@dataclass(frozen=True)
class Aside:
    """A button's command. It runs beside a job or incomplete input, and leaves the shell and its history alone."""

    text: str


@dataclass(frozen=True)
class Interrupt:
    """Ctrl-C: drops incomplete input, and ends the foreground job and what waited behind it.

    Of a job that `is_over`, it only collects the output, and lets what waited go on.
    """

    everything: bool = False
    """Ends whatever follows the cluster, a shell in a pod too. It leaves an editor and incomplete input alone."""
    typed: str = ""
    """The half-typed line, which stays on the screen."""


@dataclass(frozen=True)
class Skip:
    """Lets time pass, whatever holds the terminal."""

    duration_ms: int


@dataclass(frozen=True)
class EditorSave:
    """`:w`, or with `close`, `:wq`."""

    text: str
    close: bool
    editor_id: str | None = None
    """Of the editor that it was typed in. None means whichever is open."""
    path: str = ""
    """Empty for the editor's own file."""
    base: int | None = None
    """The checksum of the text that it may replace. Without one, a `path` must be new."""
    replaces: bool = False
    """Replace the file, whatever it holds."""
    renames: bool = False
    """The editor goes on with this path."""
    follows_close: bool = False
    """It was typed while a save that closes the editor was on its way."""


@dataclass(frozen=True)
class EditorClose:
    """Leaves the editor without saving."""

    editor_id: str | None = None
    has_failed: bool = False
    """`:cq`."""


@dataclass(frozen=True)
class Upload:
    """Puts a file into the working directory, or into `folder`."""

    name: str
    content: bytes
    replaces: bool = False
    """Replace a different file of that name."""
    folder: str = ""


@dataclass(frozen=True)
class OpenTerminal:
    """Opens a terminal with a fresh shell. The id of this input becomes the terminal's."""


@dataclass(frozen=True)
class CloseTerminal:
    """Ends its jobs. The first terminal stays open."""


EditorInput = EditorSave | EditorClose
Input = Line | EndOfInput | Aside | Interrupt | Skip | EditorInput | Upload | OpenTerminal | CloseTerminal
