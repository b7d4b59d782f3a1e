"""The subcommands of the separatrix command."""
