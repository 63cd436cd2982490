"""What kubectl and the API server say of their builds."""

_RELEASE = {"major": "1", "minor": "34"}
_COMPATIBILITY = {
    "emulationMajor": "1",
    "emulationMinor": "34",
    "minCompatibilityMajor": "1",
    "minCompatibilityMinor": "33",
}
_BUILD = {
    "gitVersion": "v1.34.3",
    "gitCommit": "df11db1c0f08fab3c0baee1e5ce6efbf816af7f1",
    "gitTreeState": "archive",
    "buildDate": "2025-12-11T01:14:52Z",
    "goVersion": "go1.25.5",
    "compiler": "gc",
    "platform": "linux/amd64",
}
CLIENT_VERSION = _RELEASE | _BUILD
SERVER_VERSION = _RELEASE | _COMPATIBILITY | _BUILD
PATCH_RELEASES = tuple(f"v1.34.{patch}" for patch in range(5))
"""Those that can be installed."""
