"""Bytes to `Page`: one text, with its blocks, structure and links."""
