const KEY_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function render({ model, el }) {
  el.classList.add("actlab-handles");
  // JupyterLab would take the arrow keys as commands for the cell.
  el.dataset.lmSuppressShortcuts = "true";
  // The other layers also hold the caption, so the aspect ratio sets the height of this one.
  el.style.aspectRatio = model.get("aspect_ratio");
  const area = el.appendChild(document.createElement("div"));
  const [left, bottom, width, height] = model.get("axes_bounds").map((fraction) => `${100 * fraction}%`);
  Object.assign(area.style, { left, bottom, width, height });
  const [xMin, xMax, yMin, yMax] = model.get("axes_limits");
  const step = model.get("step");

  // Keeps the points in order of x. The first and the last move only vertically.
  function movePoint(index, x, y) {
    const points = [...model.get("value")];
    const [previous, next] = [points[index - 1], points[index + 1]];
    const clampedX = previous && next ? clamp(x, previous[0] + step, next[0] - step) : points[index][0];
    points[index] = [clampedX, clamp(y, yMin, yMax)];
    model.set("value", points);
    model.save_changes();
  }

  const handles = model.get("value").map((_, index) => {
    const handle = area.appendChild(document.createElement("button"));
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    // JupyterLab would move the focus to the cell.
    handle.addEventListener("mousedown", (event) => event.stopPropagation());
    handle.addEventListener("pointermove", (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const box = area.getBoundingClientRect();
      movePoint(
        index,
        xMin + ((event.clientX - box.left) / box.width) * (xMax - xMin),
        yMin + ((box.bottom - event.clientY) / box.height) * (yMax - yMin),
      );
    });
    handle.addEventListener("keydown", (event) => {
      const direction = KEY_DIRECTIONS[event.key];
      if (!direction) return;
      event.preventDefault();
      const [x, y] = model.get("value")[index];
      movePoint(index, x + step * direction[0], y + step * direction[1]);
    });
    return handle;
  });

  const numberFormat = new Intl.NumberFormat(model.get("language"), { maximumFractionDigits: 2 });
  function updateHandles() {
    model.get("value").forEach(([x, y], index) => {
      const handle = handles[index];
      handle.style.left = `${(100 * (x - xMin)) / (xMax - xMin)}%`;
      handle.style.top = `${(100 * (yMax - y)) / (yMax - yMin)}%`;
      const coordinates = `x = ${numberFormat.format(x)}; y = ${numberFormat.format(y)}`;
      handle.ariaLabel = `${model.get("description")} ${index + 1}: ${coordinates}`;
      handle.title = model.get("instructions");
    });
  }
  updateHandles();
  model.on("change:value", updateHandles);
  return () => model.off("change:value", updateHandles);
}

export default { render };
