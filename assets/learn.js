// The browser's half of components/pages/learn/live.py.
(() => {
  const separatrix = (window.separatrix ??= {});
  const learn = (separatrix.learn ??= {});
  const SETTLE_MS = 200; // Browsers drop changes of the address that come much faster.
  const PATIENCE_MS = { first: 1500, most: 30000 };
  const OVERDUE = "The server has not answered, so the plots still show the earlier settings. Trying again…";
  const PLAY_MS = 90;
  const TRAIL = 30;
  const all = (selector) => document.querySelectorAll(selector);

  let page = null; // The first frame, which came with the page.
  let isLeft = false; // Whether the address already names another visit.
  let latest = null; // The frame on screen.
  let asked = null;
  let waiting = null;
  let settling = null;
  let playing = null;
  let trail = [];
  let drawn = []; // What the last frame changed in each plot, as text.
  learn.values = {};
  learn.idle = [];
  learn.set = (name, value) => separatrix.set({ learn: name }, { value });

  // The choice of a brush changes nothing that the server draws.
  const wanted = () => JSON.stringify({ ...learn.values, tool: undefined });

  // One request at a time, always for the newest values: a slow server skips steps and never falls behind.
  function ask() {
    if (!waiting && wanted() !== asked.values) send(PATIENCE_MS.first);
  }

  // Dash does not tell of a failed request, so one that is overdue is said to be, and then sent again.
  function send(patience) {
    if (!document.querySelector(".dial")) return;
    if (wanted() !== asked.values) asked = { values: wanted(), at: Date.now() };
    waiting = setTimeout(() => {
      sayOverdue(OVERDUE);
      waiting = setTimeout(send, patience / 3, Math.min(2 * patience, PATIENCE_MS.most));
    }, patience);
    separatrix.set("learn-request", { data: { path: page.path, params: learn.values, at: asked.at, patience } });
  }

  function sayOverdue(text) {
    for (const notice of all(".overdue")) notice.textContent = text;
    for (const root of all(".learn")) root.classList.toggle("is-overdue", Boolean(text));
  }

  function remember() {
    clearTimeout(settling);
    settling = null;
    const names = Object.keys(learn.values);
    const unlessDefault = (name) => (learn.values[name] === page.defaults[name] ? null : learn.values[name]);
    separatrix.remember(names, names.map(unlessDefault), true);
  }

  // The last change belongs to the address that is being left, and none may reach the next one.
  addEventListener("separatrix:leaving", () => settling && remember());
  addEventListener("separatrix:visit", () => {
    isLeft = true;
    clearTimeout(settling);
    settling = null;
    stop();
  });

  function showControls() {
    const { values } = learn;
    for (const output of all("[data-reading]")) {
      const { reading, unit } = output.dataset;
      output.textContent = values[reading].toLocaleString("en") + unit;
    }
    for (const note of all("[data-note]")) note.classList.toggle("shown", note.dataset.note === values.show);
    for (const link of all("a.onward")) {
      const { path, params } = JSON.parse(link.dataset.go);
      link.dataset.go = JSON.stringify({ path, params: { ...params, ...values } });
    }
  }

  const valuesOf = (controls) => Object.fromEntries(controls.map(({ id, value }) => [id.learn, value]));

  learn.changed = (controls) => {
    const values = valuesOf(controls);
    // Dash also calls this as pages come and go.
    if (!page || isLeft || !controls.length || JSON.stringify(values) === JSON.stringify(learn.values)) return;
    learn.repainted(learn.values.paint, values.paint);
    learn.values = values;
    showControls();
    clearTimeout(settling);
    settling = setTimeout(remember, SETTLE_MS);
    ask();
  };

  function start(frame, controls) {
    const values = valuesOf(controls);
    if (frame.path !== page?.path) trail = [];
    if (frame.path !== page?.path || values.paint) learn.cleared = [];
    learn.repainted(learn.values.paint, values.paint);
    page = frame;
    isLeft = false;
    learn.values = values;
    learn.idle = [];
    asked = { values: wanted() };
    drawn = [];
    showControls();
  }

  function withTrail(marks) {
    const [line, star] = marks;
    if (line.name !== "trail" || !star.x.length) return marks;
    const place = [star.x[0], star.y[0]];
    if (String(trail.at(-1)) !== String(place)) trail = [...trail.slice(-TRAIL), place];
    return [{ ...line, x: trail.map(([x]) => x), y: trail.map(([, y]) => y) }, star];
  }

  // The axes that have to grow to hold the star. They grow by more than is needed, and so seldom.
  function widened(layout, star) {
    const wider = ["x", "y"].flatMap((name) => {
      const [axis, [to]] = [layout[`${name}axis`], star[name]];
      const [low, high] = axis.range;
      const isOut = to < low + 0.3 || to > high - 0.3;
      return isOut ? [[`${name}axis`, { ...axis, range: [Math.min(low, to - 1), Math.max(high, to + 1)] }]] : [];
    });
    return wider.length ? Object.fromEntries(wider) : null;
  }

  // Given a new figure, Plotly draws all 944 points of the map again. An animation draws only the marks.
  function marked(figure, marks, at, isFirst) {
    const plot = all(".learn .plot")[at].querySelector(".js-plotly-plot");
    const kept = figure.data.filter((trace) => !trace.isMark);
    const data = withTrail(marks).map((mark) => ({ ...mark, isMark: true }));
    const axes = marks[0].name === "trail" && widened(figure.layout, marks[1]);
    // Out of view, a plot may still have a figure to draw, which would put an older star back.
    const canMove = !isFirst && !axes && separatrix.isUpToDate(plot) && plot.data?.at(-1)?.isMark;
    if (!canMove) return { data: [...kept, ...data], layout: { ...figure.layout, ...axes } };
    const atOnce = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
    // It is refused when a newer one takes its place.
    window.Plotly.animate(plot, { data, traces: data.map((_, each) => kept.length + each) }, atOnce).catch(() => {});
    return window.dash_clientside.no_update;
  }

  function changed(figure, { data, layout }) {
    // A plot that comes whole replaces the old one, whose axes Plotly has written its own ranges into.
    return { data, layout: layout.template ? layout : { ...figure.layout, ...layout } };
  }

  // The brushes are hidden by the style sheet, and learn-paint.js ignores the pointer.
  function disable(idle) {
    for (const { dataset } of all("[data-reading]")) {
      const disabled = idle.includes(dataset.reading);
      if (disabled !== learn.idle.includes(dataset.reading)) separatrix.set({ learn: dataset.reading }, { disabled });
    }
    learn.idle = idle;
  }

  function showTexts() {
    for (const slot of all("[data-text]")) slot.textContent = latest.texts[slot.dataset.text] ?? "";
    for (const bar of all("[data-bar]")) {
      bar.style.setProperty("--share", latest.bars[bar.dataset.bar]);
      bar.title = `Harder than ${Math.round(100 * latest.bars[bar.dataset.bar])}% of the reference problems`;
    }
  }

  // Dash puts the labels of a choice in place later than the rest, on a busy machine even after the first frame.
  const hasSlot = (node) => node instanceof HTMLElement && node.matches("[data-text], :has([data-text])");
  new MutationObserver((changes) => {
    const isSameVisit = latest && document.getElementById("learn-opening")?.value === page.opening;
    if (isSameVisit && changes.some(({ addedNodes }) => [...addedNodes].some(hasSlot))) showTexts();
  }).observe(document.body, { childList: true, subtree: true });

  learn.draw = (opening, answer, figures, controls) => {
    const isNewVisit = opening !== page?.opening;
    if (isNewVisit) start({ ...JSON.parse(opening), opening }, controls);
    // An answer may be meant for an earlier visit.
    else if (!answer || answer.at !== asked.at) throw window.dash_clientside.PreventUpdate;
    const frame = isNewVisit ? page : answer;
    clearTimeout(waiting);
    waiting = null;
    sayOverdue("");
    setTimeout(ask);
    latest = frame;
    showTexts();
    disable(frame.idle);
    const before = drawn;
    drawn = frame.plots.map((plot) => JSON.stringify(plot));
    return frame.plots.map((plot, at) => {
      if (drawn[at] === before[at]) return window.dash_clientside.no_update;
      return plot.marks ? marked(figures[at], plot.marks, at, isNewVisit) : changed(figures[at], plot);
    });
  };

  function stop() {
    clearInterval(playing);
    playing = null;
    for (const button of all("[data-play]")) button.textContent = "Play";
  }

  function play(button) {
    const name = button.dataset.play;
    const last = Number(button.dataset.last);
    if (learn.values[name] >= last) learn.set(name, 1);
    button.textContent = "Pause";
    playing = setInterval(() => {
      if (!button.isConnected || learn.values[name] >= last) stop();
      else if (!waiting) learn.set(name, learn.values[name] + 1);
    }, PLAY_MS);
  }

  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-play]");
    if (button) playing ? stop() : play(button);
  });
})();
