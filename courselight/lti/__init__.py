"""The LTI 1.3 protocol. Nothing here touches the database or a web framework."""
