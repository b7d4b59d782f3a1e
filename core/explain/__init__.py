"""Why a problem is hard, how sure that is, and what would make it easier."""
