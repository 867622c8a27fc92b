"""Learning to rank from a library's own citations."""
