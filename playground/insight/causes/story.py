"""A story, as the page shows it."""

from dataclasses import dataclass

from playground.messages import Message


@dataclass(frozen=True)
class Story:
    id: str
    """Stays the same when more pods join the story."""
    time_ms: int
    kind: str
    namespace: str
    name: str
    is_trouble: bool
    steps: tuple[Message, ...]
    """From the learner's command to the outcome."""
