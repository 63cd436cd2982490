"""Defaults, validation and warnings for the pod spec, which pods and templates share."""
