"""Canvas: its REST API, its Live Events and its exports."""
