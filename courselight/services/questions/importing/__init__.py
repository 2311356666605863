"""From an uploaded question file to the bank. Pages call `uploading`, and workers `reading`."""
