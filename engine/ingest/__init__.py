"""One parser for each format: bytes go in, and documents or claims come out."""
