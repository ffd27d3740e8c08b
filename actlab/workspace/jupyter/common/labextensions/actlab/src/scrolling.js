import { findWidgetOutput, getVerdict } from "./cells.js";

const SINGLE_PANEL_PAGES = ["index", "summary"];

const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Scroll back to the output of `cell`, which has just run, if the learner is waiting for it. */
export async function revealResult(notebook, cell) {
  const index = notebook.widgets.indexOf(cell);
  if (SINGLE_PANEL_PAGES.includes(notebook.model.getMetadata("actlab").chapter)) {
    // "Run All Cells" scrolls to the last cell, and these pages have their panel at the top.
    if (notebook.activeCellIndex < notebook.widgets.length - 1 || !findWidgetOutput(cell.model)) return;
    notebook.activeCellIndex = index;
    await notebook.scrollToItem(index, "start");
  } else if (getVerdict(cell.model) && [index, index + 1].includes(notebook.activeCellIndex)) {
    // Shift+Enter keeps the next cell in view, so a tall output pushes its own headline out of it.
    await waitForPaint();
    await Promise.allSettled([...cell.node.querySelectorAll("img")].map((image) => image.decode()));
    await waitForPaint();
    const headline = cell.node.querySelector(".actlab-check > p")?.getBoundingClientRect();
    const viewport = notebook.node.getBoundingClientRect();
    if (headline && (headline.top < viewport.top || headline.bottom > viewport.bottom))
      await notebook.scrollToItem(index, "start");
  }
}
