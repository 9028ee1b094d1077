"""Frozen releases of a corpus."""
