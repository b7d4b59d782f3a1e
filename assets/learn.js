// The browser's half of components/pages/learn/live.py.
(() => {
  const separatrix = (window.separatrix ??= {});
  const learn = (separatrix.learn ??= {});
  const SETTLE_MS = 200; // Browsers drop changes of the address that come much faster.
  const GIVE_UP_MS = 10000;
  const PLAY_MS = 90;
  const TRAIL = 30;
  const all = (selector) => document.querySelectorAll(selector);

  let page = null; // The first frame, which came with the page.
  let asked = null;
  let waiting = null;
  let settling = null;
  let playing = null;
  let trail = [];
  learn.values = {};
  learn.set = (name, value) => separatrix.set({ learn: name }, { value });

  // One request at a time, always for the newest values: a slow server skips steps and never falls behind.
  function ask() {
    const wanted = JSON.stringify(learn.values);
    if (waiting || wanted === asked.values || !document.querySelector(".dial")) return;
    asked = { values: wanted, at: Date.now() };
    waiting = setTimeout(() => ((waiting = null), ask()), GIVE_UP_MS);
    separatrix.set("learn-request", { data: { path: page.path, params: learn.values, at: asked.at } });
  }

  function rememberSoon() {
    const from = location.href;
    clearTimeout(settling);
    settling = setTimeout(() => {
      if (location.href !== from) return;
      const names = Object.keys(learn.values);
      const unlessDefault = (name) => (learn.values[name] === page.defaults[name] ? null : learn.values[name]);
      separatrix.remember(names, names.map(unlessDefault), true);
    }, SETTLE_MS);
  }

  function showControls() {
    const { values } = learn;
    for (const output of all("[data-reading]")) {
      const { reading, unit } = output.dataset;
      output.textContent = values[reading].toLocaleString("en") + unit;
    }
    for (const note of all("[data-note]")) note.classList.toggle("shown", note.dataset.note === values.show);
  }

  const valuesOf = (controls) => Object.fromEntries(controls.map(({ id, value }) => [id.learn, value]));

  learn.changed = (controls) => {
    const values = valuesOf(controls);
    // Dash also calls this as pages come and go.
    if (!page || !controls.length || JSON.stringify(values) === JSON.stringify(learn.values)) return;
    learn.values = values;
    showControls();
    rememberSoon();
    ask();
  };

  function start(frame, controls) {
    if (frame.path !== page?.path) trail = [];
    page = frame;
    learn.values = valuesOf(controls);
    asked = { values: JSON.stringify(learn.values) };
    clearTimeout(settling);
    stop();
    showControls();
  }

  function trailTo({ xanchor: x, yanchor: y, fillcolor: color }) {
    if (String(trail.at(-1)) !== String([x, y])) trail = [...trail.slice(-TRAIL), [x, y]];
    return trail.slice(1).map(([x1, y1], at) => {
      const [x0, y0] = trail[at];
      return { type: "line", x0, y0, x1, y1, line: { color, width: 2.5 }, opacity: 0.15 + (0.8 * (at + 1)) / trail.length };
    });
  }

  const widened = (axis, to) => ({ ...axis, range: [Math.min(axis.range[0], to - 0.7), Math.max(axis.range[1], to + 0.7)] });

  function moved(figure, { shapes, trail: hasTrail }) {
    if (!hasTrail) return { ...figure, layout: { ...figure.layout, shapes } };
    const [star] = shapes;
    const axes = { xaxis: widened(figure.layout.xaxis, star.xanchor), yaxis: widened(figure.layout.yaxis, star.yanchor) };
    return { ...figure, layout: { ...figure.layout, ...axes, shapes: [...trailTo(star), star] } };
  }

  learn.draw = (opening, answer, figures, controls) => {
    const isNewVisit = opening !== page?.opening;
    if (isNewVisit) start({ ...JSON.parse(opening), opening }, controls);
    // An answer may be meant for an earlier visit.
    else if (!answer || answer.at !== asked.at) throw window.dash_clientside.PreventUpdate;
    const frame = isNewVisit ? page : answer;
    clearTimeout(waiting);
    waiting = null;
    setTimeout(ask);
    for (const slot of all("[data-text]")) slot.textContent = frame.texts[slot.dataset.text] ?? "";
    for (const bar of all("[data-bar]")) {
      bar.style.setProperty("--share", frame.bars[bar.dataset.bar]);
      bar.title = `Harder than ${Math.round(100 * frame.bars[bar.dataset.bar])}% of the reference problems`;
    }
    return frame.plots.map((plot, at) => (plot.data ? plot : moved(figures[at], plot)));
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
