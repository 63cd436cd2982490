"""kubectl's dialect of JSONPath: text with `{expressions}` and `{range}` … `{end}` blocks."""

from playground.machinery.jsonpath.evaluation import JsonPath
from playground.machinery.jsonpath.syntax import JsonPathError, relax

__all__ = ["JsonPath", "JsonPathError", "relax"]
