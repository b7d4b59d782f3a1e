"""Data in, Plotly figure out. Nothing in here imports Dash."""
