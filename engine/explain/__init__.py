"""Writes a verdict out as the trail that a reader sees."""
