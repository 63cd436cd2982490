"""`make schema`: write the JSON Schemas in docs/schema/ from the lesson format's models."""

from playground import paths
from playground.course.format.schema import SCHEMAS, schema_text

FOLDER = paths.PACKAGE.parent / "docs" / "schema"

if __name__ == "__main__":
    for name in SCHEMAS:
        (FOLDER / f"{name}.json").write_bytes(schema_text(name).encode())
