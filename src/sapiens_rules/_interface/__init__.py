"""Layer 2: the hooks, and the definitions that plugins return from them."""
