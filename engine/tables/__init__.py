"""Arithmetic on tables: what their cells stand for, and the queries that a claim may mean."""
