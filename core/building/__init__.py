"""The tools that rebuild reference_data. Nothing that users run imports them."""
