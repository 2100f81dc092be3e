"""Workbooks: reading a sheet, and writing a copy with some cells filled."""
