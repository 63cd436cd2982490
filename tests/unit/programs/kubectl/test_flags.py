import pytest

from playground.machinery.go.strconv import parse_int
from playground.programs.kubectl.flags import Flag, FlagError, parse

DECLARED = [
    Flag("all-namespaces", "", "bool", "A"),
    Flag("output", "", short="o"),
    Flag("dry-run", "", default="none", bare="unchanged"),
    Flag("columns", "", "slice", "L", default=["x"]),
    Flag("env", "", "array"),
    Flag("replicas", "", "int32"),
]

SPELLINGS = {
    "a value may touch its letter": ("-owide", {"output": "wide"}, []),
    "a letter may take an equals sign": ("-o=jsonpath=a", {"output": "jsonpath=a"}, []),
    "letters run together until one takes a value": ("-Ao wide a", {"all-namespaces": True, "output": "wide"}, ["a"]),
    "a bool leaves the next word alone": ("--all-namespaces false", {"all-namespaces": True}, ["false"]),
    "an optional value needs an equals sign": ("--dry-run client", {"dry-run": "unchanged"}, ["client"]),
    "underscores stand for dashes": ("--dry_run=server", {"dry-run": "server"}, []),
    "a value may look like a flag": ("--output -A", {"output": "-A"}, []),
    "the last use counts": ("-o a - -o b", {"output": "b"}, ["-"]),
    "a slice drops its default, splits and grows": ('-L a,b -L "c,d"', {"columns": ["a", "b", "c,d"]}, []),
    "an array does not split": ("--env a,b --env c", {"env": ["a,b", "c"]}, []),
}


@pytest.mark.parametrize(("line", "values", "args"), SPELLINGS.values(), ids=SPELLINGS)
def test_spellings(line, values, args):
    flags, found, dash = parse(line.split(), DECLARED)
    assert (flags.values, found, dash) == (values, args, None)


def test_words_after_two_dashes_are_arguments():
    flags, args, dash = parse(["a", "--", "-A", "--"], DECLARED)
    assert (flags["all-namespaces"], args, dash) == (False, ["a", "-A", "--"], 1)


def test_a_number_must_fit_its_type():
    with pytest.raises(FlagError, match="value out of range"):
        parse(["--replicas=2147483648"], DECLARED)


@pytest.mark.parametrize(("text", "number"), [("010", 8), ("0x10", 16), ("-1_000", -1000), ("+0", 0)])
def test_integers_are_read_with_their_base(text, number):
    assert parse_int(text) == number
