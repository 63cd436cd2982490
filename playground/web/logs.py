"""Keeps one-time links out of the server's log, where Django names the address of each request that fails."""

import logging
import re

_TOKEN = re.compile(r"((?:/|%2F)(?:invitation|recover|set-password)(?:/|%2F))[\w-]+")


class WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1...", super().format(record))
