"""Results and tables on their way out of Separatrix, and back in."""
