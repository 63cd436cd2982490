"""What Go says of a text that is to hold a JSON object."""

import json

from playground.cluster.api.golang import json_type

_LITERALS = {"t": "true", "f": "false", "n": "null"}
_PLACES = {
    "Expecting property name enclosed in double quotes": "looking for beginning of object key string",
    "Expecting ':' delimiter": "after object key",
    "Expecting ',' delimiter": "after object key:value pair",
    "Extra data": "after top-level value",
}


def object_error(text: str) -> str:
    try:
        value = json.loads(text, parse_int=float)
    except RecursionError:
        return "exceeded max depth"
    except json.JSONDecodeError as error:
        rest, place = text[error.pos :], _PLACES.get(error.msg, "looking for beginning of value")
        if error.msg == "Expecting value" and (word := _LITERALS.get(rest[:1])):
            same = next(size for size in range(len(word)) if rest[size : size + 1] != word[size])
            rest, place = rest[same:] or " ", f"in literal {word} (expecting '{word[same]}')"
        if not rest or error.msg.startswith("Unterminated"):
            return "unexpected end of JSON input"
        return f"invalid character '{repr(rest[0])[1:-1]}' {place}"
    if value is None or isinstance(value, dict):
        return ""
    return f"json: cannot unmarshal {json_type(value)} into Go value of type map[string]interface {{}}"
