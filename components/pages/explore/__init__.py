"""The linked views of the reference problems."""
