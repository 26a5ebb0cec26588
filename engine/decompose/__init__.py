"""Splits a claim into parts, and an article into claims."""
