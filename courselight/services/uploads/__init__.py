"""Files that people upload, kept in the database until a job has read them."""
