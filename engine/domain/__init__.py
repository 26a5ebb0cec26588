"""The values that go between the steps of a check, and the protocols of stores and models."""
