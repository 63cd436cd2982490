"""Running a lesson's own commands: its set-up, the start of a step, and its solutions."""
