// The browser's half of components/widgets/plot.py, and the download buttons of frame.py.
// Drawing is the cost, so a plot is drawn only while it is in view, and one plot at a time.
(() => {
  const separatrix = (window.separatrix ??= {});
  const { createElement, useEffect, useRef } = React;
  // Of each plot's element: its latest props, whether it is in view, and what it shows.
  const plots = new Map();
  let isDrawing = false;
  let script = "plotly";

  // What the figure asks to change at this width, if anything: see `when_narrower` in figures/theme.py.
  const fitting = ({ props, width }) => props.figure.layout?.meta?.narrower?.find(([limit]) => width < limit)?.[1];
  const wanted = (plot) => ({ figure: plot.props.figure, selection: plot.props.selection ?? null, fit: fitting(plot) });
  const isBehind = (plot) => plot.props.figure && Object.entries(wanted(plot)).some(([what, it]) => it !== plot.shows[what]);
  const usesWebGl = ({ props }) => props.figure.data?.some(({ type }) => type === "splom" || type === "scattergl");
  separatrix.isUpToDate = (element) => plots.has(element) && !isBehind(plots.get(element));
  // Lets the browser show the last plot, and answer the user, before the next one.
  const pause = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));

  async function drawInView() {
    if (isDrawing) return;
    isDrawing = true;
    try {
      await separatrix.load(script);
      // The plots of a new page come into view one by one, and the quick ones should go first.
      await new Promise((go) => setTimeout(go));
      for (;;) {
        const waiting = [...plots.values()].filter((plot) => plot.isInView && isBehind(plot));
        if (!waiting.length) break;
        await draw(waiting.find((plot) => !usesWebGl(plot)) ?? waiting[0]).catch(reportError);
        if (waiting.length > 1) await pause();
      }
    } finally {
      isDrawing = false;
    }
  }

  // The lean script of components/figures/script.py runs the modules of a type of trace when it is first drawn.
  const registered = new Set(["scatter"]);
  function register(types) {
    for (const type of Plotly.traceModules ? types : []) {
      if (registered.has(type)) continue;
      const module = Plotly.traceModules[type]?.();
      if (module?.name !== type) throw new ReferenceError(`The lean script has no ${type}`);
      Plotly.register(module);
      registered.add(type);
    }
  }

  // If the lean script turns out to lack a part, the whole one takes over every plot.
  async function draw(plot) {
    try {
      await paint(plot);
    } catch (error) {
      if (script !== "plotly" || !(error instanceof ReferenceError)) throw error;
      for (const each of plots.values()) {
        window.Plotly?.purge(each.element);
        each.shows = {};
      }
      await separatrix.load((script = "wholePlotly"));
    }
  }

  async function paint(plot) {
    const { element, props, shows } = plot;
    const { id, figure, selection, config } = props;
    plot.shows = wanted(plot);
    const painted = selection === undefined ? figure : separatrix.painted(id, figure, selection, figure === shows.figure);
    if (!painted) return;
    const isFirst = !element.data;
    // Plotly writes into what it is given.
    const data = (painted.data ?? []).map((trace) => ({ ...trace }));
    const layout = { ...structuredClone({ ...painted.layout, ...plot.shows.fit }), width: undefined, height: undefined, autosize: true };
    register(data.map(({ type }) => type ?? "scatter"));
    plot.isDrawing = true;
    try {
      await Plotly.react(element, data, layout, config);
    } finally {
      plot.isDrawing = false;
    }
    if (isFirst && element.on) listen(plot);
  }

  function listen(plot) {
    const brief = ({ points, range, lassoPoints }) => ({
      points: points.map(({ curveNumber, pointNumber, customdata, x, y }) => ({ curveNumber, pointNumber, customdata, x, y })),
      range,
      lassoPoints,
      hidden: plot.element.data.flatMap(({ visible, legendgroup }) => (visible === "legendonly" ? legendgroup : [])),
      at: Date.now(),
    });
    const report = (props) => plot.props.setProps(props);
    plot.element.on("plotly_click", (event) => report({ clickData: brief(event) }));
    // Drawing a plot again also reports a selection, which the user never made.
    plot.element.on("plotly_selected", (event) => event && !plot.isDrawing && report({ selectedData: brief(event) }));
    plot.element.on("plotly_deselect", () => plot.isDrawing || report({ selectedData: { points: [], at: Date.now() } }));
  }

  const resizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const plot = Object.assign(plots.get(target), { width: target.clientWidth });
      if (plot.isInView && isBehind(plot)) drawInView();
      const drawn = target._fullLayout;
      const differs = drawn && Math.abs(drawn.width - target.clientWidth) + Math.abs(drawn.height - target.clientHeight) > 2;
      // A legend that now takes fewer lines would stay where it was, over the points.
      const placeLegend = () => target._fullLayout?.showlegend && Plotly.relayout(target, { "legend.y": target._fullLayout.legend.y });
      if (differs && target.clientWidth) Plotly.Plots.resize(target).then(placeLegend);
    }
  });

  separatrix.Plot = (props) => {
    const inner = useRef();
    const isLoading = window.dash_component_api.useDashContext().useLoading();
    useEffect(() => {
      const element = inner.current;
      const plot = { element, props, shows: {} };
      plots.set(element, plot);
      resizes.observe(element);
      const stopWatching = separatrix.watch(element, (isInView) => {
        plot.isInView = isInView;
        if (isInView && plot.props.seen === false) plot.props.setProps({ seen: true });
        if (isInView) drawInView();
      });
      return () => {
        stopWatching();
        resizes.unobserve(element);
        plots.delete(element);
        window.Plotly?.purge(element);
      };
    }, []);
    useEffect(() => {
      const plot = Object.assign(plots.get(inner.current), { props });
      if (plot.isInView && isBehind(plot)) drawInView();
    });
    const { id, className, style } = props;
    return createElement(
      "div",
      { id, className, style, "data-dash-is-loading": isLoading || undefined },
      createElement("div", { ref: inner, style: { height: "100%", width: "100%" } }),
    );
  };

  addEventListener("beforeprint", () => window.Plotly && [...plots.values()].filter(isBehind).forEach(draw));

  addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-image]");
    const frame = button?.closest(".frame");
    const plot = plots.get(frame?.querySelector(".plot > div"));
    if (!plot?.props.figure) return;
    const { element } = plot;
    // Its button may be in view while the plot is not.
    separatrix.load(script).then(async () => {
      if (isBehind(plot)) await draw(plot);
      // On white, since the page's own background, which may be dark, is not part of the figure.
      const figure = { data: element.data, layout: { ...element.layout, paper_bgcolor: "white" } };
      Plotly.downloadImage(figure, {
        format: button.dataset.image,
        filename: frame.querySelector("h2").textContent.toLowerCase().replace(/\W+/g, "-"),
        width: element.clientWidth,
        height: element.clientHeight,
        scale: button.dataset.image === "png" ? 2 : 1,
      });
    });
  });
})();
