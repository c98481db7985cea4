"""The thin top layer: public classes that join the engine to the formats and the pictures."""
