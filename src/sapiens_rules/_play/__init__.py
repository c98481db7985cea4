"""The interpreter: a game, its verbs, and the loop that runs a ruleset's definitions.

It knows how to do each kind of action. When one is offered, where a tile may go, what that earns and who is
next are all in the tables of rules.py, which `_loading` fills from the plugins.

Only this package touches the underscored fields of `Game` and `Player`. One rule keeps both immutable: code
may assign only to a copy that it has just made and has not yet returned.
"""
