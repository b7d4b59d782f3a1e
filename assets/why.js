// The browser's half of components/pages/why.
(() => {
  const separatrix = (window.separatrix ??= {});

  // Only the rows' positions go to the server, not everything that Plotly says about each point.
  separatrix.brushedRows = (selected) => {
    const isBrush = selected?.range || selected?.lassoPoints;
    if (!isBrush || window.dash_clientside.callback_context.triggered_id === "why-reset") {
      separatrix.remember(["brushed"], [null]);
      return null;
    }
    return selected.points.map((point) => point.customdata[0]);
  };

  separatrix.applyChange = (clicks, names, values) => {
    const written = values.map((value) => String(value ?? "") || null);
    if (clicks) separatrix.go({ params: Object.fromEntries(names.map((name, at) => [name, written[at]])) });
  };

  // Whether the form says something other than what the outcome beside it was made from.
  separatrix.isUnapplied = (values, applied) => values.some((value, at) => String(value ?? "") !== applied[at]);

  // One class above a line and the other below it, each scaled to its own peak.
  (window.dashAgGridComponentFunctions ??= {}).ClassHistograms = ({ value, colours }) => {
    const outline = (counts, direction) => {
      const peak = Math.max(...counts);
      return `M0 0${counts.map((count, at) => `V${(direction * count) / peak}H${at + 1}`).join("")}V0Z`;
    };
    const paths = value.map((counts, at) =>
      React.createElement("path", { key: at, d: outline(counts, at ? 1 : -1), fill: colours[at] }),
    );
    const box = { viewBox: `0 -1 ${value[0].length} 2`, preserveAspectRatio: "none" };
    return React.createElement("svg", { className: "why-histograms", "aria-hidden": true, ...box }, paths);
  };
})();
