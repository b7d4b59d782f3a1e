// Painting on the playground's canvas, by mouse, pen or finger. core/learn/recipe.py reads what this writes.
(() => {
  const learn = ((window.separatrix ??= {}).learn ??= {});
  const LAST_STEP = 36 ** 2 - 1;
  const limits = () => document.querySelector(".paint").dataset;
  let stroke = null;

  // From 0 to 1 across and up the canvas, or null outside it and while it cannot be painted on.
  function placeOf({ clientX, clientY }) {
    if (learn.idle.includes("tool")) return null;
    const box = document.querySelector(".canvas .nsewdrag")?.getBoundingClientRect();
    const place = box && [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return place?.every((share) => share >= 0 && share <= 1) ? place : null;
  }

  function dab(place) {
    const digits = place.map((share) => Math.round(share * LAST_STEP).toString(36).padStart(2, "0")).join("");
    const isFull = stroke.text.length + digits.length > Number(limits().longest);
    const full = "The address cannot hold more paint. Undo or clear some to go on.";
    if (isFull) return window.separatrix.set("message", { children: full });
    stroke.text += digits;
    stroke.last = place;
    learn.set("paint", stroke.text);
  }

  // A quick hand sends few events, so the dabs between them are filled in.
  function dabTowards(place) {
    const [x, y] = stroke.last;
    const spacing = Number(limits().radius) / 2;
    const distance = Math.hypot(place[0] - x, place[1] - y);
    for (let along = spacing; along <= distance; along += spacing) {
      dab([x + ((place[0] - x) * along) / distance, y + ((place[1] - y) * along) / distance]);
    }
  }

  function showBrush(event, place) {
    const plot = document.querySelector(".canvas .plot");
    if (!plot) return;
    plot.dataset.brush = place ? learn.values.tool : "";
    if (!place) return;
    const { left, top } = plot.getBoundingClientRect();
    const width = plot.querySelector(".nsewdrag").getBoundingClientRect().width * Number(limits().radius);
    const pixels = { "--x": event.clientX - left, "--y": event.clientY - top, "--brush": width };
    for (const [name, value] of Object.entries(pixels)) plot.style.setProperty(name, `${value}px`);
  }

  addEventListener("pointerdown", (event) => {
    const place = event.isPrimary && !event.button && event.target.closest(".canvas .plot") && placeOf(event);
    if (!place) return;
    const { paint, tool } = learn.values;
    stroke = { text: (paint && `${paint}.`) + tool, last: place };
    dab(place);
  });

  addEventListener("pointermove", (event) => {
    const place = event.isPrimary ? placeOf(event) : null;
    showBrush(event, place);
    if (!stroke) return;
    // The brush is lifted while it is off the canvas.
    if (!place) stroke.last = null;
    else if (stroke.last) dabTowards(place);
    else dab(place);
  });

  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (stroke = null));

  // Whatever takes paint away also ends the message that there is too much.
  learn.repainted = (before = "", now = "") => {
    if (now.length < before.length) window.separatrix.set("message", { children: "" });
  };

  // Before the click has changed anything: what Undo needs to bring the painting back, on its own shape.
  function keepPainting({ target }) {
    const { paint, shape, tool, ...dials } = learn.values;
    if (!paint) return;
    if (target.closest("#learn-clear")) learn.cleared.push({ paint });
    if (target.closest(".learn .shapes input") && target.value !== shape) learn.cleared.push({ paint, shape });
    if (target.closest(".learn .note a")) learn.cleared.push({ paint, shape, ...dials });
  }
  addEventListener("click", keepPainting, { capture: true });

  // What was painted on one shape means nothing on another.
  addEventListener("change", ({ target }) => target.closest(".learn .shapes") && learn.set("paint", ""));

  addEventListener("click", ({ target }) => {
    if (target.closest("#learn-clear")) learn.set("paint", "");
    if (!target.closest("#learn-undo")) return;
    const { paint } = learn.values;
    const earlier = paint ? { paint: paint.split(".").slice(0, -1).join(".") } : learn.cleared.pop();
    for (const [name, value] of Object.entries(earlier ?? {})) learn.set(name, value);
  });
})();
