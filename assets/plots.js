// The download buttons of components/widgets/frame.py.
addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-image]");
  const frame = button?.closest(".frame");
  const plot = frame?.querySelector(".js-plotly-plot");
  if (!plot) return;
  // On white, since the page's own background, which may be dark, is not part of the figure.
  const figure = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: "white" } };
  window.Plotly.downloadImage(figure, {
    format: button.dataset.image,
    filename: frame.querySelector("h2").textContent.toLowerCase().replace(/\W+/g, "-"),
    width: plot.clientWidth,
    height: plot.clientHeight,
    scale: button.dataset.image === "png" ? 2 : 1,
  });
});
