"""The types of goal, a module each, which `condition.py` lists. `check.py` checks a goal against a sandbox."""
