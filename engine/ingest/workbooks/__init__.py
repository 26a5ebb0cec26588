"""Reads the cells of a workbook as its program shows them."""
