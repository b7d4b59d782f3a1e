"""The one object that answers for a data set."""
