// Files go to the server by a plain POST: dcc.Upload holds many copies in memory and shows no progress.
(() => {
  const separatrix = (window.separatrix ??= {});

  function say(text) {
    separatrix.set("message", { children: text });
    separatrix.set("deleted", { children: "" });
  }

  function send(file) {
    const { prefix, maxBytes, maxSize } = document.body.dataset;
    return new Promise((resolve, reject) => {
      if (file.size > Number(maxBytes)) return reject(`it is larger than the limit of ${maxSize}.`);
      const request = new XMLHttpRequest();
      request.open("POST", `${prefix}upload?name=${encodeURIComponent(file.name)}`);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) =>
        separatrix.set("upload-bar", { value: String(loaded / total) });
      request.onload = () =>
        request.response?.token
          ? resolve(request.response.token)
          : reject(request.response?.error ?? `the server answered with status ${request.status}.`);
      request.onerror = () => reject("the server did not take it. It may be stopped, or its disk may be full.");
      request.send(file);
    });
  }

  async function upload(files, asTest = false) {
    const tokens = [];
    const failures = [];
    say("");
    for (const file of files) {
      separatrix.set("upload-step", { children: `Uploading ${file.name}` });
      separatrix.set("upload-bar", { value: "0" });
      separatrix.set("upload-progress", { hidden: false });
      await send(file).then(
        (token) => tokens.push(token),
        (reason) => failures.push(`${file.name} was not uploaded: ${reason}`),
      );
    }
    separatrix.set("upload-progress", { hidden: true });
    say(failures.join(" "));
    if (!tokens.length) return;
    if (asTest) return separatrix.go({ params: { test: tokens[0] } });
    const { path, params } = separatrix.here();
    const data = [params.data, ...tokens].filter(Boolean).join(",");
    const anew = { ...separatrix.leavingFile(), exact: null, metric: null };
    separatrix.go({ path: path.startsWith("/learn") ? "/" : null, params: { data, ...anew } });
  }

  const uploadText = (text) => upload([new File([text], "Pasted table")]);
  const element = (id) => document.getElementById(id);
  const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");

  addEventListener("click", ({ target }) => {
    if (target.closest("#choose-file")) element("file-input").click();
    if (target.closest("#choose-test")) element("test-input").click();
    if (target.closest("#paste-open")) element("paste-dialog").showModal();
    if (target.closest("#paste-measure") && element("paste-text").value) uploadText(element("paste-text").value);
    if (target.closest("a[data-go]")) say("");
  });

  let toDelete;
  addEventListener("click", (event) => {
    const button = event.target.closest("[data-delete], #delete-dialog button");
    if (!button) return;
    // The second half of a double click lands on whatever the first half brought up.
    if (event.detail > 1) return event.preventDefault();
    if (button.dataset.delete) {
      toDelete = button.dataset.delete;
      element("delete-question").textContent = button.dataset.question;
      element("delete-dialog").showModal();
    } else if (button.id === "delete-confirm") {
      say("");
      separatrix.set("delete-upload", { data: { tokens: toDelete, at: Date.now() } });
    }
  });

  addEventListener("change", ({ target }) => {
    if (!["file-input", "test-input"].includes(target.id)) return;
    upload([...target.files], target.id === "test-input");
    target.value = ""; // Or choosing the same file again would do nothing.
  });

  addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("input, textarea, [contenteditable]")) return;
    const text = clipboardData.getData("text/plain");
    if (text.trim().includes("\n")) uploadText(text);
    else if (clipboardData.files.length) upload([...clipboardData.files]);
  });

  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    if (!carriesFiles(event) || event.defaultPrevented) return; // A page's own drop zone took it.
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  });
})();
