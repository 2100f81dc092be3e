"""Answering a question: from facts, from relations, and from the best sentence."""
