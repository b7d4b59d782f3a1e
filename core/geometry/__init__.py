"""Neighbours, spanning tree and separating plane, computed once for all measures."""
