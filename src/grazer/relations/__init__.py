"""Relations in prose: parses, nominals, paths, similarity, clusters and the facts they state."""
