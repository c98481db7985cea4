"""Layer 3: assembling a ruleset, and playing by it.

The modules of this package share the underscored slots of `Game` and `Player`, and `_formats` reads and
rebuilds them. One rule keeps both classes immutable: code may assign only to a copy that it has just made
and has not yet returned.
"""
