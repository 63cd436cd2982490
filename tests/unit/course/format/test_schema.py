import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from playground import paths
from playground.course.format.bundle import example_files
from playground.course.format.loading import load_lesson
from playground.course.format.schema import SCHEMAS, schema_text
from playground.course.format.tooltips import TOOLTIPS
from playground.course.problems import LessonError

DOCS = paths.PACKAGE.parent / "docs"
GOOD = {
    "one set-up command": ("setup:\n    - ", "setup: "),
    "no link": ("docs: https://kubernetes.io/docs/concepts/workloads/pods/", ""),
    "a quoted format": ("format: 1", 'format: "1"'),
    "a quoted number": ("minutes: 5", 'minutes: "5"'),
    "a word for a boolean": ("minutes: 5", "minutes: 5\nfixes: 'no'"),
    "numbers and booleans for texts": ("already exists", "[404, true, 1.10]"),
    "a command that looks like a boolean": ("apply: kubectl apply -f web.yaml", "apply: true"),
    "values of every look": ("status: Running", "fields: {.a: 3, .b: true, .c: , .d: x}"),
    "one node": ("status: Running", "nodes: node01"),
    "one taint": ("kind: Pod\n        name: web\n        status: Running", "kind: Node\n        taints: gpu"),
}
BAD = {
    "a misspelt field": ("minutes:", "minute:"),
    "a misspelt field of a command": ("prints:", "print:"),
    "a misspelt field of a goal": ("status:", "staus:"),
    "an unknown kind": ("kind: Pod\n        name", "kind: pod\n        name"),
    "a word for a number": ("minutes: 5", "minutes: five"),
    "a later format": ("format: 1", "format: 2"),
    "a bad id": ("id: task", "id: Task"),
    "a bad link": ("https://", "javascript:"),
    "a manifest without its bar": ("web.yaml: |", "web.yaml:"),
    "one text for the nodes": ("[controlplane, node01]", "node01"),
}


def complaints(name, text):
    validator = Draft7Validator(json.loads(schema_text(name)))
    return [error.message for error in validator.iter_errors(yaml.load(text, yaml.CSafeLoader))]


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_schema_is_valid_served_and_not_stale(client, name):
    published = (DOCS / "schema" / f"{name}.json").read_text()
    assert published == schema_text(name), "Run `make schema`."
    assert client.get(f"/schema/{name}.json").text == published
    Draft7Validator.check_schema(json.loads(published))


def test_the_built_in_course_and_the_example_fit():
    specs = [path.read_bytes() for path in paths.LESSONS.glob("*/lesson.yaml")]
    assert len(specs) > 1
    for spec in (*specs, example_files()["lesson.yaml"]):
        assert complaints("lesson", spec) == []
    assert complaints("course", (paths.LESSONS / "course.yaml").read_bytes()) == []


def test_the_documented_image_fits():
    [images] = re.findall(r"```\n(images:.*?)```", (DOCS / "lessons.md").read_text(encoding="utf-8"), re.DOTALL)
    assert complaints("lesson", example_files()["lesson.yaml"].decode() + images) == []


@pytest.mark.parametrize("change", GOOD.values(), ids=GOOD)
def test_a_short_form_that_loads_also_fits(example, change):
    folder = example(spec=change)
    assert load_lesson(folder).slug == "first-pod"
    assert complaints("lesson", (folder / "lesson.yaml").read_bytes()) == []


@pytest.mark.parametrize("change", BAD.values(), ids=BAD)
def test_an_editor_sees_a_mistake_that_the_loader_refuses(example, change):
    folder = example(spec=change)
    with pytest.raises(LessonError):
        load_lesson(folder)
    assert complaints("lesson", (folder / "lesson.yaml").read_bytes())


def test_the_tooltips_are_exactly_those_of_the_fields_that_do_not_describe_themselves():
    fields = {}
    for model in SCHEMAS.values():
        schema = model.model_json_schema()
        for name, it in {model.__name__: schema, **schema["$defs"]}.items():
            if bare := {field for field, about in it["properties"].items() if "description" not in about}:
                fields[name] = bare
    assert {name: set(tips) for name, tips in TOOLTIPS.items()} == fields
