"""The smallest changes that get a waiting pod a node, each proven on a copy of the sandbox."""

from playground.insight.fixes.search import Fix, fixes_for

__all__ = ["Fix", "fixes_for"]
