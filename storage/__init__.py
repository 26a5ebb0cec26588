"""SQLite, which is the truth, and the indexes that are rebuilt from it."""
