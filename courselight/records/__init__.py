"""The tables that adapters produce, the store keeps and analyses read."""
