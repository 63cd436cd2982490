"""Help, in kubectl's layout, from each command's declaration."""

from playground.kubectl.dispatch import Found


def help_text(found: Found) -> str:
    return found.command.summary + "\n"
