"""Layer 4: notation, positions, components, saves, records and views. docs/formats.md is their manual."""
