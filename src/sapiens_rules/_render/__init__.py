"""Showing a game as text, as a picture, or as a page. Nothing hidden (S4) is ever drawn."""
