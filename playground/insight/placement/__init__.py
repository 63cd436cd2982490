"""Why a pod is on its node, or waits for one."""

from playground.insight.placement.verdicts import NodeVerdict, Placement, explain

__all__ = ["NodeVerdict", "Placement", "explain"]
