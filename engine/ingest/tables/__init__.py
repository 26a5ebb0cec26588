"""Turns a grid of cells, from any format, into typed tables."""
