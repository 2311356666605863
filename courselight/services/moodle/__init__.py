"""A Moodle site's token and database account, and what is opened with them."""
