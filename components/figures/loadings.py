"""What the principal components are made of."""

from ...core.measures.catalogue import symbol
from ...core.reference.projection import Projection
from .theme import DIVERGING, Figure, layout

SHOWN_COMPONENTS = 6


def loadings_figure(space: Projection, components: int = SHOWN_COMPONENTS) -> Figure:
    loadings = space.loadings.iloc[:, :components]
    cells = {
        "type": "heatmap",
        "x": [f"{name}<br>{space.variance_shares[name]:.1%}" for name in loadings.columns],
        "y": list(map(symbol, loadings.index)),
        "z": loadings.round(2).to_numpy().tolist(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": DIVERGING,
        "showscale": False,
        "texttemplate": "%{z:.2f}",
        "textfont": {"color": "black"},
        "hovertemplate": "%{y}: %{z:.2f}<extra></extra>",
        "xgap": 1,
        "ygap": 1,
    }
    fixed = {"fixedrange": True, "showgrid": False}
    axes = {"xaxis": fixed | {"side": "top", "tickangle": 0}, "yaxis": fixed | {"autorange": "reversed"}}
    return {"data": [cells], "layout": layout(**axes)}
