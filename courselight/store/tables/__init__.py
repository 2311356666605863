"""One module of tables for each area. A change here needs a migration."""
