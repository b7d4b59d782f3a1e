"""Made-up problems and experiments for teaching."""
