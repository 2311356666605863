"""The Logs report that a teacher can download, in any language."""
