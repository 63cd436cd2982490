"""Tips: under an error, one line with its cause and the mend. They stand beside the output and never alter it."""

from playground.insight.tips.placing import with_tips

__all__ = ["with_tips"]
