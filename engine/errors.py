"""The one exception whose message is meant for the user."""


class FactdeskError(Exception):
    """Carries one sentence that names the cause."""
