"""Course recommendations. Only `bundle_reading` and `ranking` load Polars or a model."""
