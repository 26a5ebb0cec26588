"""Labelled claims, and what each model learns from them."""
