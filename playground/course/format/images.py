"""The schema of an image in the simulated runtime's catalogue, to which a lesson may add."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from playground.cluster.node.images.catalogue import DEFAULTS, TOOLS, parse_reference
from playground.course.problems import suggest


def _repository(name: str) -> str:
    reference = parse_reference(name)
    if not reference.name.endswith(name):
        raise ValueError(f'"{name}" has a tag or a digest. Leave it out, and list the tags under "tags".')
    return name


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{error}. Write a regular expression, like v1|v2") from None
    return text


def _tool(name: str) -> str:
    if name not in TOOLS:
        raise ValueError(f'"{name}" is not one of the tools. {suggest(name, TOOLS)}')
    return name


PortNumber = Annotated[int, Field(ge=1, le=65535)]
AbsolutePath = Annotated[str, Field(pattern=r"^(/[\w.-]*\w)+/?$")]
Words = Annotated[str, Field(pattern=r"^[\w.-]+( \S+)*$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Route(_Part):
    path: str = "/"
    after_seconds: int = Field(default=0, ge=0)
    status: int = Field(default=200, ge=100, le=599)
    body: str = ""


class Requirement(_Part):
    one_of: list[str]
    log: str


class StartupWrite(_Part):
    path: AbsolutePath
    log: str


class Server(_Part):
    run: Words
    ports: list[PortNumber]
    protocol: Literal["http", "tcp"] = "http"
    log: str = ""
    requires: Requirement | None = None
    routes: list[Route] = []
    root: str = ""
    headers: dict[str, str] = {}
    error_page: str = ""
    access_log: str = ""
    port_flag: str = ""
    port_env: str = ""
    root_flag: str = ""
    port_taken: str = ""
    foreground_with: str = ""
    nginx_config: str = ""
    writes: StartupWrite | None = None


class Reply(_Part):
    run: Words
    prints: str = ""
    port: PortNumber | None = None
    refused: str = ""
    reloads: bool = False


class Image(_Part):
    """Only fields that differ from these defaults are passed to the catalogue, which fills in its own."""

    names: list[Annotated[str, AfterValidator(_repository)]] = Field(min_length=1)
    tags: Annotated[str, AfterValidator(_pattern)] = DEFAULTS["tags"]
    entrypoint: list[str] = []
    command: list[str] = []
    env: dict[str, str] = {}
    user: str = ""
    working_dir: str = DEFAULTS["working_dir"]
    version: str = ""
    tools: list[Annotated[str, AfterValidator(_tool)]] = []
    files: dict[AbsolutePath, str] = {}
    servers: list[Server] = []
    replies: list[Reply] = []
    size_mb: int = Field(default=DEFAULTS["size_mb"], ge=0)
    cpu_millis: int = Field(default=DEFAULTS["cpu_millis"], ge=0)
    memory_mib: int = Field(default=DEFAULTS["memory_mib"], ge=0)
