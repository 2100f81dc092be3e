"""Turn a few reference texts and a spreadsheet into a large, sourced knowledge base.

The names listed here are the whole public surface. Every other module is private.
"""

from grazer.errors import BusyError, GrazerError, NotFoundError, UsageError
from grazer.knowledge_base import KnowledgeBase

__all__ = ["BusyError", "GrazerError", "KnowledgeBase", "NotFoundError", "UsageError"]
