"""Reads a PDF as a person sees its pages."""
