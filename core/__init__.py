"""The computation. Nothing in here imports Dash or Plotly."""
