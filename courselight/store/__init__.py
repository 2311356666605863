"""The database: tables, migrations and bulk reads and writes."""
