"""A folder of Parquet or CSV tables: the way in from a data warehouse or any other LMS."""
