"""Tokens, normal forms, language, sites and language models."""
