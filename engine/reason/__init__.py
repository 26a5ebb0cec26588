"""Turns the readings into a graph, and the graph into a verdict."""
