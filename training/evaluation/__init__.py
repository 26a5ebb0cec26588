"""Measuring verdicts against labels."""
