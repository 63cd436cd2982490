"""The addresses under which a lesson can publish files."""

from typing import Annotated

from playground.course.values import shaped

Url = Annotated[
    str,
    shaped(
        r"https?://([a-z0-9][a-z0-9-]{0,62}\.){1,8}[a-z]{2,63}/[A-Za-z0-9._~%+@/-]{0,500}",
        "Use an address like https://example.com/app/pod.yaml, without a port or a query.",
    ),
]
