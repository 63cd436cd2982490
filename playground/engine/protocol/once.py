"""The base of every message that must take effect once, however often it is sent."""

from typing import Annotated
from uuid import uuid4

from pydantic import BaseModel, Field

CommandId = Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]


class RunsOnce(BaseModel):
    """The page sends it again until its id is acknowledged. The journal holds the ids that have been obeyed."""

    id: CommandId = Field(default_factory=lambda: uuid4().hex)
