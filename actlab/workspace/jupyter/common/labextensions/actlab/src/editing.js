import { hasStub } from "./cells.js";

/** JupyterLab opens a double-clicked Markdown cell in command mode, where typed text runs as shortcuts. */
export function focusEditorOnDoubleClick(notebook) {
  // JupyterLab's own listener runs first, and has opened the editor.
  notebook.node.addEventListener("dblclick", () => {
    const cell = notebook.activeCell;
    if (cell?.model.type !== "markdown" || cell.rendered || cell.editor.hasFocus()) return;
    // Focusing puts the browser's caret at the start, and the editor only moves it if its own selection changes.
    const start = { line: 0, column: 0 };
    cell.editor.setSelection({ start, end: start });
    notebook.mode = "edit";
    cell.editor.focus();
    const end = cell.editor.getPositionAt(cell.model.sharedModel.getSource().length);
    // A selected stub is replaced by the first typed character.
    cell.editor.setSelection({ start: hasStub(cell.model) ? start : end, end });
  });
}
