"""The controllers that list what stands behind each Service."""
