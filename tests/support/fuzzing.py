"""Our parsers, each with the pieces that its input is made of. `FUZZ_EXAMPLES` asks for a longer, unseeded run."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from playground.host.bash import syntax
from playground.host.bash.stack import on_own_stack
from playground.limits import DEFAULT_LIMITS
from playground.machinery.go.durations import parse_duration
from playground.machinery.jsonpath import JsonPath, JsonPathError, relax
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_documents
from playground.machinery.quantity import QuantityError, canonical
from playground.machinery.selectors import SelectorError, parse_field_selector, parse_selector
from playground.programs.kubectl import flags

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
FLAGS = [
    flags.Flag("all", "", "bool", "A"),
    flags.Flag("output", "", short="o"),
    flags.Flag("dry-run", "", bare="unchanged"),
    flags.Flag("list", "", "slice", "L"),
    flags.Flag("env", "", "array"),
    flags.Flag("count", "", "int32", "c"),
    flags.Flag("wait", "", "duration", "w"),
]
DATA = {"a": [{"a": 1, "b": "x"}, {"a": 2.5, "b": [None, True]}], "b": {"a": {"b": "é"}}}


def fuzzed(examples=100):
    """For a test's settings. A costly test names a smaller number, and gets that share of a longer run too."""
    return settings(
        max_examples=max(1, EXAMPLES * examples // 100) if EXAMPLES else examples,
        derandomize=not EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
    )


def json_values(keys, leaves):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
    )


def statements_of(text):
    return on_own_stack(lambda: [syntax.split(command) for command in syntax.complete_commands(text)[0]])


class Parser(NamedTuple):
    parse: Callable
    errors: tuple
    pieces: str
    """Separated by `·`."""

    def texts(self, most=12):
        piece = st.sampled_from([*self.pieces.split("·"), "é", "\n", " "])
        return st.lists(piece, max_size=most).map("".join)


PARSERS = {
    "flags": Parser(
        lambda text: flags.parse(text.split(" "), FLAGS),
        (flags.FlagError,),
        '-·--·=·A·o·-L·-c·-w·--all·--list=·--count=·--dry-run·--env·"·,·_·0x·0·9·.·h·ms·true',
    ),
    "label selectors": Parser(parse_selector, (SelectorError,), "a·b/c·1·-· in · notin ·(·)·,·=·==·!=·!·>·<·."),
    "field selectors": Parser(parse_field_selector, (SelectorError,), "a·=·==·!=·!·,·\\"),
    "quantities": Parser(canonical, (QuantityError,), "0·1·9·000·1024·.·-·+·e·E·m·n·k·Ki·Ei·i"),
    "durations": Parser(parse_duration, (ValueError,), "0·1·9·.·-·+·h·m·s·ms·µs"),
    "JSONPath": Parser(
        lambda text: "".join(JsonPath(text).render(DATA)),
        (JsonPathError,),
        "{·{.a·{.a[?(@.a·}·{range ·{end}·.a·.b·..·.*·[·]·[*]·[?(·)]·@·$·==·<·'·\"·\\·\\u·,·:·0·-1·1.5·true",
    ),
    "columns": Parser(lambda text: JsonPath(relax(text)).find(DATA), (JsonPathError,), "{·}·.·a·[·]·0·'·\\"),
    "manifests": Parser(
        lambda text: list(load_documents(text.encode(), DEFAULT_LIMITS)),
        (ManifestSyntaxError,),
        "a·a: ·- ·? ·:·{·}·[·]·,·\"·'·\\·\\u·d800·&a ·*a·<<: ·!!int ·!!float ·!!binary ·|·#·---·0·9·_·e·.·0x·~·\t",
    ),
    "statements": Parser(
        statements_of,
        (),
        "a·echo ·;·&&·||·|·&·(·)·{ ·}·$(·${·$((·`·'·\"·\\·#·<<E·\nE\n·>·if ·; then ·; fi·for a in ·; do ·; done·=",
    ),
}


def attempt(name, text):
    """Any failure but the parser's own error is let through."""
    with suppress(*PARSERS[name].errors):
        PARSERS[name].parse(text)
