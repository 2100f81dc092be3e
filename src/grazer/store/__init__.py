"""The knowledge base folder: archive, catalog and results. No other room knows its layout."""
