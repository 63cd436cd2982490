"""curl's command line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from playground.host.durations import parse_duration_ms
from playground.host.program import ProgramError

TRY_HELP = "curl: try 'curl --help' or 'curl --manual' for more information"
_LETTERS = {
    "s": "silent",
    "S": "show-error",
    "f": "fail",
    "I": "head",
    "i": "include",
    "L": "location",
    "k": "insecure",
    "v": "verbose",
    "O": "remote-name",
    "4": "ipv4",
    "m": "max-time",
    "o": "output",
    "w": "write-out",
    "G": "get",
    "H": "header",
    "X": "request",
    "d": "data",
    "A": "user-agent",
    "u": "user",
    "b": "cookie",
    "e": "referer",
    "D": "dump-header",
    "E": "cert",
    "g": "globoff",
    "N": "no-buffer",
    "#": "progress-bar",
    "V": "version",
    "T": "upload-file",
    "h": "help",
    "q": "disable",
    "0": "http1.0",
    "x": "proxy",
    "F": "form",
    "6": "ipv6",
    "c": "cookie-jar",
    "r": "range",
    "K": "config",
    "C": "continue-at",
    "Z": "parallel",
    "n": "netrc",
}
_SWITCHES = [
    "compressed",
    "disable",
    "fail",
    "fail-with-body",
    "get",
    "globoff",
    "head",
    "help",
    "http1.1",
    "http2",
    "include",
    "insecure",
    "ipv4",
    "location",
    "no-buffer",
    "no-keepalive",
    "no-progress-meter",
    "path-as-is",
    "progress-bar",
    "remote-name",
    "retry-all-errors",
    "retry-connrefused",
    "show-error",
    "silent",
    "tlsv1.2",
    "tlsv1.3",
    "verbose",
    "version",
]
_WITH_VALUES = [
    "cacert",
    "cert",
    "connect-timeout",
    "connect-to",
    "cookie",
    "data",
    "data-ascii",
    "data-binary",
    "data-raw",
    "data-urlencode",
    "dump-header",
    "header",
    "json",
    "key",
    "max-redirs",
    "max-time",
    "noproxy",
    "oauth2-bearer",
    "output",
    "referer",
    "request",
    "resolve",
    "retry",
    "retry-delay",
    "upload-file",
    "url",
    "user",
    "user-agent",
    "write-out",
]
_DURATIONS = ("connect-timeout", "max-time", "retry-delay")
_COUNTS = ("max-redirs", "retry")
# How the rest of the real one's options begin.
_NOT_SIMULATED = re.compile(
    r"abstract-|alt-svc|anyauth|append|aws-|basic|capath|cert-|ciphers|compressed-|config|continue-at|cookie-jar|create-"
    r"|crl|curves|delegation|digest|disable-|disallow-|dns-|doh-|egd-|engine|etag-|expect100|fail-early|false-start|form"
    r"|ftp-|happy-|haproxy|hostpub|hsts|http[0-3]|ignore-|interface|ipv6|junk-|keepalive|key-type|krb|libcurl|limit-rate"
    r"|list-only|local-port|location-|login-|mail-|manual|max-filesize|metalink|negotiate|netrc|next|no-|ntlm|output-dir"
    r"|parallel|pass|pinned|post30|preproxy|proto|proxy|pubkey|quote|random-|range|rate|raw|remote-|remove-|request-"
    r"|retry-|sasl-|service-|socks|speed-|ssl|stderr|styled-|suppress-|tcp-|telnet-|tftp-|time-cond|tls|tr-|trace|unix-"
    r"|url-|use-ascii|xattr"
)


@dataclass
class Options:
    given: list[tuple[str, str]] = field(default_factory=list)
    """By their long names, in order. An operand is a `url`."""

    def __contains__(self, name: str) -> bool:
        return any(each == name for each, _ in self.given)

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.given if each == name]

    def last(self, name: str, default: str = "") -> str:
        return [default, *self.all(name)][-1]

    def duration_ms(self, name: str) -> int | None:
        return parse_duration_ms(self.last(name, "0")) or None


def parse(args: list[str]) -> Options:
    options, words = Options(), iter(args)
    for word in words:
        if word == "--":
            options.given += (("url", rest) for rest in words)
        elif word.startswith("--"):
            options.given.append(_option(word, word[2:], words))
        elif word.startswith("-"):
            letters = word[1:] or "-"
            while letters:
                name, letters = _LETTERS.get(letters[0], ""), letters[1:]
                is_joined = bool(letters) and name in _WITH_VALUES
                options.given.append(_option(word, name, iter([letters]) if is_joined else words))
                letters = "" if is_joined else letters
        else:
            options.given.append(("url", word))
    return options


def _option(word: str, name: str, words: Iterator[str]) -> tuple[str, str]:
    if name in _SWITCHES:
        return name, ""
    if name not in _WITH_VALUES:
        if _NOT_SIMULATED.match(name):
            raise ProgramError(f"the option {word} is not simulated here", 2)
        raise _usage_error(word, "is unknown")
    value = next(words, None)
    if value is None:
        raise _usage_error(word, "requires parameter")
    is_number = re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+" if name in _DURATIONS else r"-?[0-9]{1,9}", value)
    if name in (*_DURATIONS, *_COUNTS) and not is_number:
        raise _usage_error(word, "expected a proper numerical parameter")
    return name, value


def _usage_error(word: str, problem: str) -> ProgramError:
    return ProgramError(f"option {word}: {problem}\n{TRY_HELP}", 2)
