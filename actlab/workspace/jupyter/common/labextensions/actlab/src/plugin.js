// The plugin acts only on notebooks with `actlab` metadata.
import { getVerdict } from "./cells.js";
import { focusEditorOnDoubleClick } from "./editing.js";
import { ResumeController } from "./resume.js";
import { NotebookSaver } from "./saving.js";
import { revealResult } from "./scrolling.js";

export async function createPlugin(importShared) {
  const [{ INotebookTracker, NotebookActions }, { CodeCell }, { Widget }] = await Promise.all(
    ["@jupyterlab/notebook", "@jupyterlab/cells", "@lumino/widgets"].map(importShared),
  );
  const handlersByNotebook = new WeakMap();

  async function attachToPanel(panel) {
    await panel.context.ready;
    if (panel.isDisposed || !panel.model.getMetadata("actlab")) return;
    const saver = NotebookSaver.forContext(panel.context);
    const resume = new ResumeController(panel, { CodeCell, Widget }, () => saver.requestSave());
    handlersByNotebook.set(panel.content, { saver, resume });
    focusEditorOnDoubleClick(panel.content);
  }

  function activate(_app, tracker) {
    const href = new URL("style.css", import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    tracker.forEach(attachToPanel);
    tracker.widgetAdded.connect((_, panel) => attachToPanel(panel));
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      const handlers = handlersByNotebook.get(notebook);
      handlers?.resume.prepareExecution(cell);
      // So that an answer is on disk before its verdict appears.
      handlers?.saver.saveEdits();
    });
    NotebookActions.executed.connect((_, { notebook, cell }) => {
      const handlers = handlersByNotebook.get(notebook);
      if (!handlers || cell.isDisposed) return;
      if (getVerdict(cell.model)) handlers.saver.requestSave();
      if (cell.model.type === "markdown") handlers.saver.saveEdits();
      revealResult(notebook, cell);
    });
  }

  return { id: "actlab:plugin", autoStart: true, requires: [INotebookTracker], activate };
}
