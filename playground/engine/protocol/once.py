"""The base of every message that must take effect once, however often it is sent."""

from typing import Annotated
from uuid import uuid4

from pydantic import BaseModel, Field

# With the length in the pattern, pydantic's automatons for Unicode's letters take 13 MB in each process.
CommandId = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=64)]
TerminalId = Annotated[str, Field(pattern=r"^[\w-]*$", max_length=64)]
"""Empty for the first terminal. Any other has the id of the message that opened it."""


class RunsOnce(BaseModel):
    """The page sends it again until its id is acknowledged. The journal holds the ids that have been obeyed."""

    id: CommandId = Field(default_factory=lambda: uuid4().hex)
    terminal: TerminalId = ""
    """Where it was typed, or which was active when its button was pressed."""
