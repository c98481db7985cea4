"""Reading and writing notation, positions, components, saves, views and records."""
