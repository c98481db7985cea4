"""The core: the table of a game of Sapiens, and the loop that runs the definitions that plugins give.

To follow an action, read turn.py, moves.py and game.py. Only this package reads the underscored fields of
`Game` and `Player`.
"""
