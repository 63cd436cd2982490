"""The JSON Schemas of `lesson.yaml` and `course.yaml`, for editors.

The loader reads every scalar as text, whereas an editor sees `3` as a number and `"3"` as text. Both must pass.
"""

import json
from functools import cache

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from playground.course.format.spec import CourseSpec, LessonSpec
from playground.course.format.tooltips import TOOLTIPS

SCHEMAS: dict[str, type[BaseModel]] = {"lesson": LessonSpec, "course": CourseSpec}

_DRAFT = "http://json-schema.org/draft-07/schema#"
_BOOLEAN_WORDS = "^([01tTfFyYnN]|[tT]rue|TRUE|[fF]alse|FALSE|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$"


class _ForEditors(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean", "null"]}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": "^[0-9]+$"}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {"anyOf": [{"type": "boolean"}, {"type": "string", "pattern": _BOOLEAN_WORDS}, {"enum": [0, 1]}]}

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """An optional field is left out, not set to null."""
        return self.generate_inner(schema["schema"])

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """The short forms: one text for a list of them, and a command that is only its text."""
        long = self.generate_inner(schema["schema"])
        return {"anyOf": [long, long.get("items", {"type": ["string", "number", "boolean"]})]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        """Keys get no pattern: some validators stumble over `yes` and `1`, which they do not read as text."""
        return super().dict_schema({**schema, "keys_schema": core_schema.any_schema()})

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@cache
def schema_text(name: str) -> str:
    model = SCHEMAS[name]
    schema = model.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_ForEditors)
    definitions = schema.pop("$defs")
    for model_name, definition in {model.__name__: schema, **definitions}.items():
        _describe(model_name, definition)
    whole = {"$schema": _DRAFT, "title": f"kube-playground {name}.yaml", **schema, "definitions": definitions}
    return json.dumps(whole, indent=2) + "\n"


def _describe(model_name: str, definition: JsonSchemaValue) -> None:
    for key in ("title", "description"):
        definition.pop(key, None)
    long_form = definition.get("anyOf", [definition])[0]
    long_form["additionalProperties"] = definition.pop("additionalProperties")
    for name, field in long_form["properties"].items():
        if "$ref" in field:  # JSON Schema draft 7 ignores the keys beside a `$ref`.
            field["allOf"] = [{"$ref": field.pop("$ref")}]
        if field.get("default", "") is None:
            del field["default"]
        if "description" not in field:
            field["description"] = TOOLTIPS[model_name][name]
