// One selection for all linked plots. It is a list of problems' ids, which mean the same on any page.
// Histograms list the ids in each bin, in meta. A trace of the user's has its data set's key there.
(() => {
  const separatrix = (window.separatrix ??= {});
  const SELECTED_COLOUR = "#6b7488";

  // Of a point's customdata: see `tooltips` in components/figures/points.py.
  const idsOf = ([id, , ...others] = []) => (id ? [id, ...others] : []);
  const idsIn = ({ meta, customdata = [] }) => meta?.members?.flat() ?? customdata.flatMap(idsOf);

  // It is too long for the address, so the tab keeps it.
  function keep(selection) {
    sessionStorage.setItem("selection", JSON.stringify(selection));
    return selection;
  }

  // In a histogram the range is widened to whole bars, and holds everything that lies in them.
  function binned({ range = {} }, panels) {
    const axis = Object.keys(panels).find((name) => name in range);
    if (!axis) return { ids: [] };
    const { edges, members, title } = panels[axis];
    const [low, high] = [Math.min(...range[axis]), Math.max(...range[axis])];
    const bins = [...members.keys()].filter((bin) => edges[bin + 1] > low && edges[bin] < high);
    return { ids: bins.flatMap((bin) => members[bin]), band: { title, ends: [edges[bins[0]], edges[bins.at(-1) + 1]] } };
  }

  separatrix.brushed = (plot, event, { data, layout }) => {
    const { ids, band } = layout.meta.panels
      ? binned(event, layout.meta.panels)
      : { ids: event.points.flatMap(({ customdata }) => idsOf(customdata)) };
    const hidden = new Set(data.filter(({ legendgroup }) => legendgroup && event.hidden?.includes(legendgroup)).flatMap(idsIn));
    const shown = [...new Set(ids)].filter((id) => !hidden.has(id));
    const among = data.flatMap(({ meta }) => meta?.own ?? []);
    return { ...keep(shown.length ? { ids: shown, band, among: [...new Set(among)] } : null), source: plot };
  };

  // Runs as the page is drawn, and on Reset.
  separatrix.resetOrRestore = (clicks) => (clicks ? keep(null) : JSON.parse(sessionStorage.getItem("selection")));

  // The selected share of each bar, drawn over the faded whole.
  function selectedBars(traces, chosen) {
    const panels = Map.groupBy(traces.filter((trace) => trace.meta?.members), (trace) => trace.xaxis);
    return [...panels.values()].map((stack, at) => ({
      type: "bar",
      name: "Selected",
      legendgroup: "Selected",
      showlegend: at === 0,
      xaxis: stack[0].xaxis,
      yaxis: stack[0].yaxis,
      x: stack[0].x,
      y: stack[0].x.map((_, bin) => stack.flatMap(({ meta }) => meta.members[bin]).filter((id) => chosen.has(id)).length),
      base: 0,
      marker: { color: SELECTED_COLOUR },
      hovertemplate: "Selected: %{y}<extra></extra>",
    }));
  }

  // Only on an axis that still has the bins which were brushed.
  const bands = (panels, { title, ends: [x0, x1] }) =>
    Object.entries(panels)
      .filter(([, panel]) => panel.title === title && panel.edges.includes(x0) && panel.edges.includes(x1))
      .map(([axis]) => ({
        type: "rect",
        ...{ xref: axis, x0, x1, yref: `${axis.replace("x", "y")} domain`, y0: 0, y1: 1 },
        ...{ layer: "below", fillcolor: `${SELECTED_COLOUR}26`, line: { color: SELECTED_COLOUR, width: 1, dash: "dot" } },
      }));

  // The figure with the selection in it, or nothing if the plot shows that already.
  separatrix.painted = (plot, figure, selection, isShown) => {
    const { panels } = figure.layout.meta;
    if (isShown && !panels && selection?.ids && selection.source === plot) return null;
    const chosen = selection?.ids && new Set(selection.ids);
    // A data set that came after the brush was not passed over by it, so it does not fade.
    const isJudged = ({ meta }) => chosen && (!meta?.own || selection.among?.includes(meta.own));
    const isChosen = (point) => idsOf(point).some((id) => chosen.has(id));
    const data = figure.data.map((trace) => ({
      ...trace,
      selectedpoints: isJudged(trace) ? (trace.customdata ?? []).flatMap((point, at) => (isChosen(point) ? at : [])) : null,
    }));
    // A new revision, or Plotly would put back its own outline and what lay in it.
    const revision = performance.now();
    const layout = { ...figure.layout, selections: [], selectionrevision: revision, editrevision: revision };
    if (!(chosen && panels)) return { data, layout };
    const shapes = selection.band ? bands(panels, selection.band) : [];
    return { data: [...data, ...selectedBars(data, chosen)], layout: { ...layout, shapes } };
  };

  // The style and class of a plot whose size follows from its figure.
  separatrix.roomFor = (figure) => {
    const { no_update } = window.dash_clientside;
    const meta = figure?.layout.meta;
    return meta ? [{ height: meta.height }, meta.crowded ? "plot crowded" : "plot"] : [no_update, no_update];
  };

  separatrix.countSelected = (ids, selection) => {
    const total = ids.length.toLocaleString("en");
    if (!selection?.ids) return [`${total} problems`, true];
    const shown = new Set(ids);
    const here = selection.ids.filter((id) => shown.has(id)).length;
    const elsewhere = selection.ids.length - here;
    const rest = elsewhere ? `, and ${elsewhere.toLocaleString("en")} not shown here` : "";
    return [`${here.toLocaleString("en")} of ${total} selected${rest}`, false];
  };

  separatrix.selectedRows = (rows, selection) => {
    const chosen = new Set(selection?.ids);
    return (rows ?? []).filter(({ id }) => !selection?.ids || chosen.has(id));
  };
})();
