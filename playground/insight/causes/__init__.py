"""Why did that happen? Stories that lead from the learner's command to its outcome."""

from playground.insight.causes.stories import recent_stories, story_of
from playground.insight.causes.story import Story

__all__ = ["Story", "recent_stories", "story_of"]
