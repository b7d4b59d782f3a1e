"""The reference problems: how they are made, and the map they span."""
