"""Quantities and dates, read and compared as values."""
