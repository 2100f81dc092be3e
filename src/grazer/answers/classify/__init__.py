"""The relation between two marked nominals, learned from examples."""
