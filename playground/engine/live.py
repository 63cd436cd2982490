"""A sandbox in a worker's memory, with what has been worked out about it."""

from playground.course.grading.progress import ProgressChecker
from playground.insight.diagram import Drawer
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import Parts


class LiveSandbox:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.checker = ProgressChecker(sandbox)
        self.drawer = Drawer(sandbox.cluster)
        self.unsaved_seconds = 0.0
        """The computing that a load would have to repeat to catch up."""

    def branch(self) -> "LiveSandbox":
        """A copy that begins with what has been saved and drawn of this one."""
        branch = LiveSandbox(self.sandbox.branch())
        branch.drawer.continue_from(self.drawer)
        return branch

    def changes_to_save(self) -> Parts:
        self.unsaved_seconds = 0
        return self.sandbox.dump_changes()
