"""Showing a game as text, as a picture, or as a page. The order of the stack is never drawn."""
