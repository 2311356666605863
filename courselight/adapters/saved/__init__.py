"""Tables as people and spreadsheets save them. Every reader of such files builds on this."""
