"""Tips: one line under an error, with its cause and how to fix it. They never alter the output itself."""

from playground.insight.tips.placing import with_tips

__all__ = ["with_tips"]
