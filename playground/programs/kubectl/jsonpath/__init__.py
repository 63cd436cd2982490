"""kubectl's dialect of JSONPath: text with `{expressions}` and `{range}` … `{end}` blocks."""

from playground.programs.kubectl.jsonpath.evaluation import JsonPath
from playground.programs.kubectl.jsonpath.syntax import JsonPathError, relax

__all__ = ["JsonPath", "JsonPathError", "relax"]
