"""Libraries of papers, and the algorithms that recommend from them."""
