"""Turning the files that users bring into documents and claims."""
