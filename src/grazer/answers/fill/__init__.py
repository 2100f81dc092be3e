"""Fills a table's empty cells from fused facts."""
