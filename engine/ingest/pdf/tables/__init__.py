"""Finds the tables on a page, ruled or not, and reads them into cells."""
