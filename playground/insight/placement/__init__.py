"""Why a pod is on its node, or waits for one."""

from playground.insight.placement.verdicts import NodeVerdict, PlacementReport, explain

__all__ = ["NodeVerdict", "PlacementReport", "explain"]
