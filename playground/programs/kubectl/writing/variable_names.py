"""kubectl's own rule for the names of environment variables, which is stricter than the server's."""

import re

from playground.machinery.go.golang import quote
from playground.programs.kubectl.errors import KubectlError

VARIABLE_NAME = re.compile("[-._a-zA-Z][-._a-zA-Z0-9]*")


def check_variable_name(name: str) -> None:
    if not VARIABLE_NAME.fullmatch(name):
        raise KubectlError(
            f"{quote(name)} is not a valid key name: a valid environment variable name must consist of alphabetic "
            "characters, digits, '_', '-', or '.', and must not start with a digit (e.g. 'my.env-name',  or "
            f"'MY_ENV.NAME',  or 'MyEnvName1', regex used for validation is '{VARIABLE_NAME.pattern}')"
        )
