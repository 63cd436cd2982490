"""A page's terminals. It has a pane for each number, which shows whichever terminal has that number now."""

from collections.abc import Sequence
from dataclasses import asdict
from html import escape

from django.utils.translation import gettext

from playground.engine.view import TerminalView, View
from playground.host.output import Chunk
from playground.messages import Message
from playground.web.filters import with_code
from playground.web.learn.panes.swaps import Swaps
from playground.web.learn.stored.history import in_own_language

LONGEST_NOTICE = 300
_LISTED = ("number", "label", "job", "is_idle", "takes_lines")


class Scrollback:
    """The entries in one element of the page."""

    def __init__(self, page: Swaps, element_id: str) -> None:
        self._page = page
        self._element_id = element_id
        self._last_entry_id = 0

    def clear(self) -> None:
        self._last_entry_id = 0
        self._page.swap("innerHTML", self._element_id, "")

    def show_entry(self, entry_id: int, chunks: Sequence[Chunk], *, continued: bool = False) -> None:
        """Print a journal entry: a new one, more of the last one, or the last one afresh."""
        cleared_at = max((index + 1 for index, chunk in enumerate(chunks) if chunk.stream == "clear"), default=0)
        # `why` indents its sentences, which does not make them a table.
        is_prose = any(chunk.stream == "input" and chunk.text.startswith("why ") for chunk in chunks)
        html = "".join(_rendered(chunk, is_prose=is_prose) for chunk in chunks[cleared_at:])
        if cleared_at or entry_id != self._last_entry_id:
            how = "innerHTML" if cleared_at else "beforeend"
            self._page.swap(how, self._element_id, f'<div id="entry-{entry_id}">{html}</div>')
        else:
            self._page.swap("beforeend" if continued else "innerHTML", f"entry-{entry_id}", html)
        self._last_entry_id = entry_id
        for chunk in chunks:
            if chunk.stream == "reply":
                self._page.signal("reply", result=chunk.text, **chunk.values or {})


class TerminalPane:
    def __init__(self, page: Swaps, terminal_id: str, number: int) -> None:
        self._page = page
        self._id = terminal_id
        self._suffix = "" if number == 1 else f"-{number}"
        self._shown: TerminalView | None = None
        self._lights_way = False
        self.scrollback = Scrollback(page, f"entries{self._suffix}")
        self.scrollback.clear()

    def show_frame(self, entry_id: int, chunks: Sequence[Chunk], terminal: TerminalView, *, is_own: bool) -> None:
        """Print more of a command. Only the tab that it was typed in gets its downloads and notices."""
        self.scrollback.show_entry(entry_id, chunks, continued=True)
        # An editor covers the scrollback, and a watch's output pushes it up.
        is_out_of_sight = self._shown and not self._shown.takes_lines and not terminal.takes_lines
        for chunk in chunks if is_own else ():
            if chunk.stream == "download":
                self._page.signal("download", path=chunk.text)
            elif chunk.stream == "way" or (chunk.stream == "input" and self._lights_way):
                self._lights_way = chunk.stream == "way"
                self._page.signal("way", uids=chunk.text.split() * self._lights_way, stops=bool(chunk.values))
            elif chunk.stream in ("tip", "stderr") and is_out_of_sight:
                self._page.signal("notice", text=_worded(chunk).text[:LONGEST_NOTICE])

    def show(self, terminal: TerminalView, *, is_playing: bool) -> None:
        page, shown = self._page, self._shown
        page.text(f"prompt{self._suffix}", "" if is_playing or terminal.watch_output is not None else terminal.prompt)
        page.text(f"watch{self._suffix}", terminal.background_output + (terminal.watch_output or ""))
        if shown is None or shown.editor != terminal.editor:
            page.signal("editor", terminal=self._id, file=asdict(terminal.editor) if terminal.editor else None)
        if added := _added(shown.history if shown else (), terminal.history):
            page.signal("history", terminal=self._id, added=added)
        self._shown = terminal

    def forget(self) -> None:
        """The page empties the pane of a terminal that has been closed."""
        self._page.forget(f"prompt{self._suffix}")
        self._page.forget(f"watch{self._suffix}")


class TerminalPanes:
    def __init__(self, page: Swaps) -> None:
        self._page = page
        self.by_id: dict[str, TerminalPane] = {}

    def arrange(self, view: View) -> None:
        """Comes before any output, which needs its pane."""
        for closed in self.by_id.keys() - view.terminals.keys():
            self.by_id.pop(closed).forget()
        for terminal_id, terminal in view.terminals.items():
            if terminal_id not in self.by_id:
                self.by_id[terminal_id] = TerminalPane(self._page, terminal_id, terminal.number)

    def show(self, view: View, playing_in: str | None) -> None:
        self.arrange(view)
        listed = [{"id": key} | {name: getattr(it, name) for name in _LISTED} for key, it in view.terminals.items()]
        if self._page.has_changed("terminals", listed):
            self._page.signal("terminals", terminals=listed)
        for terminal_id, terminal in view.terminals.items():
            self.by_id[terminal_id].show(terminal, is_playing=terminal_id == playing_in)


def _rendered(chunk: Chunk, *, is_prose: bool = False) -> str:
    """Without a template, since every command's output passes here."""
    match chunk.stream:
        case "download" | "reply" | "way":
            return ""
        case "input":
            return f'<span class="input"><span class="prompt">{escape(chunk.prompt)}</span>{escape(chunk.text)}</span>'
        case "tip":
            return f'<span class="tip">{with_code(_worded(chunk).text)}</span>'
    columns = " data-columns" if chunk.stream == "stdout" and "  " in chunk.text and not is_prose else ""
    return f'<span class="{chunk.stream}"{columns}>{escape(chunk.text)}</span>'


def _worded(chunk: Chunk) -> Chunk:
    if chunk.stream != "tip":
        return chunk
    values = {name: in_own_language(it) if name == "change" else it for name, it in (chunk.values or {}).items()}
    return chunk._replace(text=Message(chunk.text, values).worded(gettext))


def _added(before: Sequence[str], after: Sequence[str]) -> Sequence[str]:
    """What was appended to a list that also drops its oldest items."""
    kept = next(count for count in range(len(before), -1, -1) if before[len(before) - count :] == after[:count])
    return after[kept:]
