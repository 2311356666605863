"""A question as its author types it: turning an edit form into content, and back."""
