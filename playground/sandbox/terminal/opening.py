"""Opening a terminal, and what becomes of input for one that has been closed."""

import zlib
from itertools import count

from playground.host.output import Chunk
from playground.limits import MOST_TERMINALS
from playground.messages import N_
from playground.sandbox.inputs import Aside, CloseTerminal, EndOfInput, Input, Interrupt, Line
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.state import Terminal

OPENED = N_("All terminals share the cluster and the files. Each has its own variables, folder and history.")
TOO_MANY = N_("A sandbox can have %(most)s terminals. Close one first.")
WAS_CLOSED = N_("This was typed in a terminal that has been closed, and did not run.")
NeedsItsTerminal = Line | Aside | Interrupt | EndOfInput | CloseTerminal
"""These do not run once their terminal is closed. Any other input then goes to the first terminal."""


def open_terminal(terminals: dict[str, Terminal], new_id: str, recorder: FrameRecorder) -> bool:
    if len(terminals) >= MOST_TERMINALS:
        recorder.note(Chunk("tip", TOO_MANY, values={"most": str(MOST_TERMINALS)}))
        return False
    taken = {terminal.number for terminal in terminals.values()}
    # Far from the others' rolls, or `mktemp` would give the same names in each terminal.
    rolls = (zlib.crc32(new_id.encode()) + 1) << 20
    terminals.setdefault(new_id, Terminal(number=next(n for n in count(1) if n not in taken), rolls=rolls))
    recorder.say("tip", OPENED)
    return True


def hand_back(action: Input, recorder: FrameRecorder) -> int:
    """In another shell it could mean something else, so it is shown and not run. Returns the status."""
    text = action.text if isinstance(action, Line | Aside) else action.typed if isinstance(action, Interrupt) else ""
    if text:
        recorder.say("input", text)
        recorder.say("tip", WAS_CLOSED)
    return int(bool(text))
