"""What a browser says that no test has asked for."""

import re

# The last is how htmx reports a socket that failed.
UNREACHABLE = r"WebSocket connection to .* failed|net::ERR_(CONNECTION|EMPTY|INTERNET)|Event\] .*htmx"


class Complaints:
    def __init__(self):
        self._heard = []
        self._allowed = []

    def watch(self, context):
        context.on("console", self._hear_console)
        context.on("weberror", lambda error: self._heard.append(f"script error: {error.error}"))
        context.on("dialog", self._hear_dialog)

    def allow(self, pattern):
        """Console errors that the test brings about, such as `status of 404`."""
        self._allowed.append(pattern)

    def unexpected(self):
        return [text for text in self._heard if not any(re.search(pattern, text) for pattern in self._allowed)]

    def _hear_console(self, message):
        if message.type == "error" or "Content Security Policy" in message.text:
            self._heard.append(f"console: {message.text} ({message.location.get('url')})")

    def _hear_dialog(self, dialog):
        """A test expects one by listening for it on the page."""
        if not (dialog.page and dialog.page._impl_obj.listeners("dialog")):
            self._heard.append(f"dialog: {dialog.type} {dialog.message}")
            dialog.accept()
