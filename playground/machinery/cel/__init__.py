"""The Common Expression Language as Kubernetes offers it, with cel-go's messages and its measure of cost.

`checker.compile_expression` gives a checked expression, and `evaluation.evaluate` runs it on a budget.
"""
