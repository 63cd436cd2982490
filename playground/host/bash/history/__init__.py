"""History expansion, as an interactive bash does it: `!!`, `!$`, `^old^new` and their relatives."""
