import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.machinery.cel.checker import compile_expression
from playground.machinery.cel.evaluation import evaluate
from playground.machinery.cel.syntax import CompileError
from playground.machinery.cel.types import DYN
from playground.machinery.cel.values import Budget, CostExceeded, EvaluationError

DATA = {"name": "web-1", "ports": [80, 443], "labels": {"app": "web"}, "nothing": None, "text": "a" * 100_000 + "!"}


def run(source):
    return evaluate(compile_expression(source, {"self": DYN}), {"self": DATA}, Budget())


@pytest.mark.parametrize(
    "source",
    [
        "-7 / 2 == -3 && -7 % 2 == -1 && 1 < 1.5 && 2u > 1u",
        "self.missing || true",
        "!(self.missing && false)",
        "self.ports.exists_one(p, p > 100) && self.ports.filter(p, p < 100).map(p, p * 2) == [160]",
        "self.labels.all(k, v, k == 'app' && v == 'web')",
        "self.?missing.deeper.orValue(1) == 1 && self.labels[?'app'].hasValue()",
        "self.name.split('-')[1] == '1' && self.name.find('[0-9]+') == '1' && r'\\d'.size() == 2",
        "'%s has %d'.format([self.name, 2]) == 'web-1 has 2'",
        "timestamp('2026-01-01T00:00:00Z') + duration('36h') == timestamp('2026-01-02T12:00:00Z')",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(1).asApproximateFloat() == 1.5",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !isIP('10.1.2') && url('https://a.b:8/').getPort() == '8'",
        "semver('1.2.3-rc.1').isLessThan(semver('1.2.3')) && sets.contains([1, 2], [2])",
        "type(self.name) == string && self.nothing == null && dyn(1) != dyn(true)",
        "!self.text.matches('^(a+)+$')",
    ],
)
def test_true_expressions(source):
    assert run(source) is True


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("9223372036854775807 + 1", "integer overflow"),
        ("1 / 0", "division by zero"),
        ("self.ports[2]", "index out of bounds: 2"),
        ("self.name + 1", "no such overload"),
        ("self.name.matches(self.name + '(')", "error parsing regexp: missing closing"),
    ],
)
def test_errors_at_run_time(source, message):
    with pytest.raises(EvaluationError, match=message):
        run(source)


@pytest.mark.parametrize(
    "source",
    [
        "[self.text]" + ".map(x, x + x)" * 60,
        "self.text.replace('a', self.text)",
        "[self.ports]" + ".map(x, x + x)" * 60,
        "self.text.split('').join(self.text)",
        "[[self.text]]" + ".map(x, [x, x])" * 40 + ".all(x, x == x)",
    ],
)
def test_what_would_grow_huge_is_refused_before_it_is_built(source):
    with pytest.raises((CostExceeded, CompileError), match=r"cost limit exceeded|recursion depth"):
        run(source)


@pytest.mark.parametrize("source", ["(" * 5000 + "1" + ")" * 5000, "1" + " + 1" * 5000, "!" * 5000 + "true"])
def test_deep_nesting_is_refused(source):
    with pytest.raises(CompileError, match="max recursion depth exceeded"):
        run(source)


PIECES = st.sampled_from(
    [
        *[
            "self",
            "self.name",
            "self.ports",
            "self.labels",
            "self.nothing",
            "x",
            "1",
            "0",
            "-1",
            "2.5",
            "'a'",
            "b'a'",
            "true",
            "null",
            "[]",
            "{}",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            ",",
            ":",
            "?",
        ],
        *[
            "+",
            "-",
            "/",
            "%",
            "==",
            "<",
            "&&",
            "||",
            "!",
            "in",
            ".",
            ".?",
            ".size()",
            ".map(x,",
            ".all(x,",
            ".sum()",
            ".min()",
            ".join()",
            ".format(",
            "has(",
            "int(",
            "string(",
        ],
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=7))
def test_any_expression_has_a_value_or_an_error_of_its_own(pieces):
    try:
        run(" ".join(pieces))
    except (CompileError, EvaluationError) as error:
        assert str(error)  # noqa: PT017
