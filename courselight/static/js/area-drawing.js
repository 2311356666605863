// Turns clicks on the editor's image into the numbers that an author could also type.
{
  const form = document.getElementById("editor");
  const part = (selector) => form.querySelector(selector);
  const SHAPES = {
    point: { clicks: 1, numbers: ([place]) => [place] },
    circle: { clicks: 2, numbers: ([[x, y], [u, v]]) => [[x, y], Math.round(Math.hypot(u - x, v - y))] },
    rectangle: {
      clicks: 2,
      numbers: ([[x, y], [u, v]]) => [[Math.min(x, u), Math.min(y, v)], [Math.abs(u - x), Math.abs(v - y)]],
    },
    polygon: { least: 3, numbers: (corners) => corners },
  };
  let tool, points;

  const trace = () => {
    // The first point twice, so that it shows as a dot while it is alone.
    part("#canvas polyline").setAttribute("points", [...points.slice(0, 1), ...points].join(" "));
    part("#drawing").hidden = !tool;
    part("#canvas").classList.toggle("drawing", Boolean(tool));
  };

  const finish = () => {
    const { draw, into } = tool.dataset;
    const { clicks, least = clicks, numbers } = SHAPES[draw];
    const field = form.elements[into];
    if (points.length >= least) {
      const earlier = draw === "point" ? "" : field.value.trim();
      field.value = `${earlier}\n${numbers(points).join(" ")}`.trim();
    }
    [tool, points] = [null, []];
    trace();
    field.focus({ preventScroll: true });
    form.requestSubmit();
  };

  form.addEventListener("click", (event) => {
    if (event.target.matches("[data-draw]")) {
      [tool, points] = [event.target, []];
      part("#drawing span").textContent = tool.dataset.how;
      trace();
      part("#canvas").scrollIntoView({ block: "nearest" });
    } else if (tool?.isConnected && event.target.closest("#canvas")) {
      const { left, top, width } = part("#canvas").getBoundingClientRect();
      const scale = form.elements.width.value / width;
      points.push([event.clientX - left, event.clientY - top].map((offset) => Math.round(offset * scale)));
      trace();
      if (points.length === SHAPES[tool.dataset.draw].clicks) finish();
    } else if (tool?.isConnected && event.target.closest("#drawing button")) {
      finish();
    }
  });
}
