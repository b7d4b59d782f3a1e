// For components/pages/compare/elsewhere.py. Browsers open a file dialog only straight from a click.
addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-small-file]");
  if (!button) return;
  const { store, problem, maxBytes } = JSON.parse(button.dataset.smallFile);
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => {
    const [file] = input.files;
    if (file.size > maxBytes) {
      separatrix.set(problem, { children: `A table of results may have at most ${maxBytes / 1000} kB.` });
      return;
    }
    const reader = new FileReader();
    // The time makes the same file, opened again, count as a change.
    reader.onload = () => separatrix.set(store, { data: Date.now() + reader.result });
    reader.readAsDataURL(file);
  };
  // Held, so that it is not collected while its dialog is open.
  button.fileInput = input;
  input.click();
});

// For components/pages/compare/decision.py. Returns the box's text and the slider's place.
(window.separatrix ??= {}).linkSlider = (text, slid, usual, end) => {
  const { callback_context, no_update } = window.dash_clientside;
  const changed = callback_context.triggered.map(({ prop_id }) => prop_id);
  if (changed.length === 1 && changed[0].endsWith("slider.value")) return [String(slid), no_update];
  const typed = Number((text?.trim() || usual).replace(",", "."));
  return [no_update, typed >= 0 ? Math.min(typed, end) : no_update];
};

// For components/pages/compare/results.py. `compared` asks the report for this comparison.
separatrix.rememberComparison = (names, values, defaults) => {
  const written = values.map((value, at) => (value === defaults[names[at]] ? null : value));
  separatrix.remember([...names, "t", "limit", "compared"], [...written, null, null, 1]);
  return window.dash_clientside.no_update;
};
