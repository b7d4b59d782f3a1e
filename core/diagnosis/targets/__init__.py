"""What the diagnosis asks of a numeric target where it would ask about classes."""
