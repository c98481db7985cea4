"""The hooks, and the definitions that plugins return from them."""
