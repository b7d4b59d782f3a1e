// One selection for all linked plots, kept in the browser: redrawing is the cost, so the server is left out.
// A point's customdata starts with its problem's id; a bar trace lists each bar's ids in meta.members.
(() => {
  const separatrix = (window.separatrix ??= {});
  const SELECTED_COLOUR = "#6b7488";
  let pressedPlot = null;

  addEventListener("pointerdown", ({ target }) => (pressedPlot = target.closest?.(".plot")?.id ?? pressedPlot), true);
  addEventListener("click", ({ target }) => target.closest("button, a, label") && (pressedPlot = null), true);

  separatrix.brushed = (store, plot, event, figure) => {
    // Clearing a plot's outline makes it report an empty selection, which the user never made.
    if (plot !== pressedPlot) return;
    const idsOf = ({ curveNumber, pointNumber }) => {
      const trace = figure.data[curveNumber];
      return trace?.meta?.members?.[pointNumber] ?? trace?.customdata?.[pointNumber]?.[0] ?? [];
    };
    const ids = [...new Set((event?.points ?? []).flatMap(idsOf))];
    separatrix.set(store, { data: { ids: ids.length ? ids : null, source: plot, at: Date.now() } });
  };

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

  separatrix.paint = (plot, figure, selection) => {
    const { callback_context, no_update } = window.dash_clientside;
    const isNewFigure = callback_context.triggered.some(({ prop_id }) => prop_id.startsWith(`${plot}-`));
    const hasBars = figure.data.some((trace) => trace.meta?.members);
    if (!isNewFigure && !hasBars && selection?.ids && selection.source === plot) return no_update;
    if (isNewFigure && pressedPlot === plot) pressedPlot = null;
    const chosen = new Set(selection?.ids);
    const data = figure.data.map((trace) => ({
      ...trace,
      selectedpoints: selection?.ids ? (trace.customdata ?? []).flatMap(([id], at) => (chosen.has(id) ? at : [])) : null,
    }));
    if (hasBars) pressedPlot = pressedPlot === plot ? null : pressedPlot;
    const revision = selection?.at ?? 0;
    const layout = { ...structuredClone(figure.layout), selections: [], selectionrevision: revision, editrevision: revision };
    return { data: [...data, ...(selection?.ids ? selectedBars(data, chosen) : [])], layout };
  };

  separatrix.selectedRows = (rows, selection) => {
    const chosen = new Set(selection?.ids);
    const kept = selection?.ids ? rows.filter(({ id }) => chosen.has(id)) : rows;
    const total = rows.length.toLocaleString("en");
    const count = selection?.ids ? `${kept.length.toLocaleString("en")} of ${total} selected` : `${total} problems`;
    return [kept, count, !selection?.ids];
  };
})();
