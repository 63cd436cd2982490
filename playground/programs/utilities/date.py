"""`date`, on the virtual clock."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options

_EPOCH = datetime.fromtimestamp(0, UTC)
_LONG = {"date=": "d", "utc": "u", "universal": "u", "rfc-email": "R", "rfc-2822": "R", "rfc-3339=": "rfc"}
_ISO = {"": "%F", "d": "%F", "h": "%FT%H%:z", "m": "%FT%H:%M%:z", "s": "%FT%T%:z", "n": "%FT%T,%N%:z"}
_RFC_3339 = {"d": "%F", "s": "%F %T%:z", "n": "%F %T.%N%:z"}
_UNIT_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_OFFSET = re.compile(
    r"(?:([+-]?) ?(?<![\d:])(\d{1,9}) ?|\b(next|last) )(sec|min|hour|day|week|month|year)(?:ond|ute)?s?\b( ago)?"
)
_DAYS = {"": 0, "now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}
_WRITTEN = (
    *("%b %d %H:%M:%S %Y", "%d %b %Y %H:%M:%S", "%b %d %Y %H:%M:%S", "%b %d %Y %H:%M", "%b %d %Y", "%d %b %Y"),
    *("%B %d %Y", "%d %B %Y", "%Y/%m/%d", "%Y/%m/%d %H:%M:%S", "%m/%d/%Y"),
)
_COMPOSED = {
    "F": "%Y-%m-%d", "T": "%H:%M:%S", "X": "%T", "R": "%H:%M", "D": "%m/%d/%y", "x": "%D", "r": "%I:%M:%S %p",
    "c": "%a %b %e %T %Y", "h": "%b", "e": "%_d", "k": "%_H", "l": "%_I",
}  # fmt: skip
_FIELD = re.compile(r"%([-_0^]?)([0-9]?)(:?.)", re.DOTALL)


def date(call: ProgramCall) -> int:
    iso = [found[1] for arg in call.args if (found := re.fullmatch(r"(?:-u?I|--iso(?:-8601)?=?)(.?).*", arg))]
    is_utc = any(arg.startswith("-uI") for arg in call.args)
    call.args = [arg for arg in call.args if not re.match(r"-u?I|--iso", arg)]
    options, operands = parse_options(call, "d:uR", _LONG)
    shape = "%a, %d %b %Y %T %z" if "R" in options else "%a %b %e %T %Z %Y"
    if iso or "rfc" in options:
        if not (shape := (_ISO.get(iso[0]) if iso else _RFC_3339.get(options["rfc"][:1])) or ""):
            raise ProgramError("invalid argument for the format")
    elif operands and not operands[0].startswith("+"):
        raise ProgramError(f"invalid date ‘{operands[0]}’")
    if operands[1:]:
        raise ProgramError(f"extra operand ‘{operands[1]}’\nTry 'date --help' for more information.")
    zone = UTC if is_utc or "u" in options else _zone(call.env.get("TZ", ""))
    now = (_EPOCH + timedelta(milliseconds=call.now_ms)).astimezone(zone)
    if call.host.dialect == "busybox" and re.search(
        "now|day|tomorrow|sec|min|hour|week|month|year", options.get("d", "")
    ):
        raise ProgramError(f"invalid date '{options['d']}'")
    try:
        moment = _moment(options["d"], now).astimezone(zone) if "d" in options else now
    except (ValueError, OverflowError):
        raise ProgramError(f"invalid date ‘{options['d']}’") from None
    call.out(_formatted(operands[0][1:] if operands else shape, moment) + "\n")
    return 0


def _zone(name: str) -> tzinfo:
    """A name that is not known means UTC."""
    if found := re.fullmatch(r"([A-Z]{3,5})([-+]?(?:1?[0-9]))", name):
        return timezone(timedelta(hours=-int(found[2])), found[1])
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name) if re.fullmatch(r"[A-Z][\w+-]*(/[A-Z][\w+-]*){0,2}", name) else UTC
    return UTC


def _moment(text: str, now: datetime) -> datetime:
    base = " ".join(_OFFSET.sub("", text).split())
    if base in _DAYS:
        moment = now + timedelta(days=_DAYS[base])
    elif base.startswith("@"):
        moment = _EPOCH + timedelta(seconds=float(base[1:]))
    else:
        moment = _written(base, now)
    for sign, count, word, unit, ago in _OFFSET.findall(text):
        steps = (int(sign + count) if count else 1 if word == "next" else -1) * (-1 if ago else 1)
        if unit in _UNIT_SECONDS:
            moment += timedelta(seconds=steps * _UNIT_SECONDS[unit])
        else:
            year, month = divmod(moment.year * 12 + moment.month - 1 + steps * (12 if unit == "year" else 1), 12)
            moment = moment.replace(year, month + 1, 1) + timedelta(days=moment.day - 1)
    return moment


def _written(text: str, now: datetime) -> datetime:
    zone = now.tzinfo
    if found := re.search(r" (?:GMT|UTC|([-+]\d\d):?(\d\d))\b", text):
        minutes = int(found[1] + found[2]) if found[1] else 0
        zone = timezone(timedelta(hours=int(minutes / 100), minutes=minutes - int(minutes / 100) * 100))
        text = re.sub(r" UTC$", "", text.replace(found[0], "", 1))
    text = re.sub(r"^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w* ", "", text.replace(",", ""))
    text = f"{now:%Y-%m-%d} {text}" if re.fullmatch(r"\d\d:\d\d(:\d\d)?", text) else text
    for shape in _WRITTEN:
        with suppress(ValueError):
            return datetime.strptime(text, shape).replace(tzinfo=zone)
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _formatted(shape: str, moment: datetime) -> str:
    def field(found: re.Match[str]) -> str:
        flag, width, letter = found.groups()
        own = {"s": str((moment - _EPOCH) // timedelta(seconds=1)), "n": "\n", "t": "\t", "%": "%"}
        if letter == "N":
            return f"{moment.microsecond:06}000"[: int(width or 9)]
        if letter in _COMPOSED:
            text = _formatted(_COMPOSED[letter], moment)
        elif letter == ":z":
            text = re.sub(r"(..)$", r":\1", moment.strftime("%z"))
        elif letter in "aAbBdGHIjmMpSuUVwWyYzZ":
            text = moment.strftime(f"%{letter}")
        else:
            text = own.get(letter, found[0])
        if flag in ("-", "_") and text.strip().isdecimal():
            return str(int(text)).rjust(len(text) * (flag == "_"))
        return text.upper() if flag == "^" else text

    return _FIELD.sub(field, shape)
