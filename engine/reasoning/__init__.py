"""From readings of the evidence to a verdict."""
