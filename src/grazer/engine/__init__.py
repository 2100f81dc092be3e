"""Where steps run: local processes or a Dask cluster."""
