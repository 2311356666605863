"""The knowledge graph of learning behaviour, and what finished courses say about a running one."""
