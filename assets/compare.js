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
