"""Reads each part of a claim beside its evidence."""
