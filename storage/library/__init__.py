"""The documents, and the indexes that find their passages."""
