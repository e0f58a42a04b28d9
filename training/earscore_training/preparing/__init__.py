"""Makes the prepared data sets from their public sources, as manifests/ lists them. It needs no compiled module."""
