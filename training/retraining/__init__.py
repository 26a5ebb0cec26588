"""Learning from the flags of one desk, without forgetting what the shipped weights know."""
