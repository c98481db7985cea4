"""Finding plugins, collecting their definitions, checking those, and compiling them once into tables."""
