// For components/pages/compare/elsewhere.py. The size is checked first, so a large file is never read.
(window.separatrix ??= {}).openSmallFile = (storeId, problemId, maxBytes) => {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => {
    const [file] = input.files;
    if (file.size > maxBytes) {
      separatrix.set(problemId, { children: `A table of results may have at most ${maxBytes / 1000} kB.` });
      return;
    }
    const reader = new FileReader();
    // The time makes the same file, opened again, count as a change.
    reader.onload = () => separatrix.set(storeId, { data: Date.now() + reader.result });
    reader.readAsDataURL(file);
  };
  input.click();
};
