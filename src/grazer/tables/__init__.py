"""Spreadsheets in, exports out."""
