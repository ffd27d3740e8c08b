// A saved notebook outlives its kernel. This offers to rerun the cells that the current kernel has not run.
import { findWidgetOutput, getSource, hasAnswer, isAnswerCell } from "./cells.js";

const TEXTS = {
  en: {
    button: "Continue where I stopped",
    message: "Your earlier cells need to run again. What you typed is kept.",
    running: "Running your earlier cells… ■ on the toolbar stops them.",
    notice: "To bring this back, press “Continue where I stopped” above.",
  },
  pl: {
    button: "Kontynuuj pracę",
    message: "Wcześniejsze komórki trzeba uruchomić ponownie. Wpisany tekst zostaje.",
    running: "Uruchamiam wcześniejsze komórki… Zatrzyma je ■ na pasku narzędzi.",
    notice: "Aby przywrócić ten element, naciśnij u góry „Kontynuuj pracę”.",
  },
};

const isCodeCell = (model) => model.type === "code" && getSource(model) !== "";

const hasProgress = (model) => Boolean(model.executionCount || findWidgetOutput(model) || hasAnswer(model));

// No other cell depends on a figure, and one that the learner skipped would reveal what they are to predict.
const needsRerun = (model) => isCodeCell(model) && (hasProgress(model) || !model.getMetadata("tags")?.includes("explorer"));

/** Return the index of the cell that the learner last worked on. */
function findStopIndex(models) {
  const lastIndex = models.findLastIndex(hasProgress);
  if (!models[lastIndex]?.executionCount) return lastIndex;
  const counts = models.map((model) => model.executionCount ?? 0);
  const latestIndex = counts.lastIndexOf(Math.max(...counts));
  // After "Run All Cells" the latest cell is the last one, wherever the learner was.
  const unansweredIndex = models.findIndex((model) => isAnswerCell(model) && !hasAnswer(model));
  return latestIndex === models.findLastIndex(isCodeCell) && unansweredIndex >= 0 ? unansweredIndex : latestIndex;
}

/** Return the sources that `kernel` has run and the ids of its widgets. This executes no code. */
async function readKernelState(kernel) {
  const [history, comms] = await Promise.all([
    kernel.requestHistory({ hist_access_type: "range", session: 0, start: 1, raw: true, output: false }),
    kernel.requestCommInfo({ target_name: "jupyter.widget" }),
  ]);
  return {
    sources: new Set(history.content.history?.map(([, , source]) => source.trim())),
    widgetIds: new Set(Object.keys(comms.content.comms ?? {})),
  };
}

export class ResumeController {
  #panel;
  #CodeCell;
  #onResumed;
  #language;
  #banner;
  // Models of the cells with progress that the current kernel lacks.
  #staleModels = new Set();
  // Incremented when the kernel or the document is replaced, which cancels pending work.
  #generation = 0;
  #isSetupRequested = false;
  #isRunning = false;

  constructor(panel, { CodeCell, Widget }, onResumed) {
    [this.#panel, this.#CodeCell, this.#onResumed] = [panel, CodeCell, onResumed];
    this.#banner = new Widget();
    this.#banner.addClass("actlab-resume");
    this.#banner.node.innerHTML = '<button type="button"></button><span role="status"></span>';
    this.#banner.node.firstChild.onclick = () => this.#resumeWork().catch(console.error);
    panel.contentHeader.addWidget(this.#banner);

    const { context, sessionContext } = panel;
    // Connected with the panel as the receiver, so that closing it disconnects them.
    sessionContext.kernelChanged.connect(() => this.#detectStaleCells(), panel);
    sessionContext.statusChanged.connect((_, status) => {
      if (["restarting", "autorestarting", "dead"].includes(status)) this.#detectStaleCells();
    }, panel);
    context.model.cells.changed.connect(() => this.#renderState(), panel);
    // A restore reloads the document under a running kernel, and there is no signal for that.
    const revert = context.revert.bind(context);
    context.revert = () => revert().then(() => void (panel.isDisposed || this.#detectStaleCells()));
    this.#detectStaleCells();
  }

  /** Call before `cell` is sent to the kernel. Defines the course's imports if the setup cell has not run. */
  prepareExecution(cell) {
    const kernel = this.#panel.sessionContext.session?.kernel;
    if (kernel && !this.#isSetupRequested && cell.model.id !== "setup") {
      const module = '__import__("importlib").import_module("actlab.workspace.setup_cell")';
      const code = `${module}.run_packaged_setup_cell(globals(), "${this.#language}")`;
      kernel.requestExecute({ code, silent: true, store_history: false, stop_on_error: false });
    }
    this.#isSetupRequested = true;
    if (this.#staleModels.delete(cell.model)) this.#renderState();
  }

  get #models() {
    return [...this.#panel.model.cells];
  }

  async #detectStaleCells() {
    const generation = ++this.#generation;
    const { model, sessionContext } = this.#panel;
    this.#language = model.getMetadata("actlab")?.language === "pl" ? "pl" : "en";
    this.#isSetupRequested = this.#isRunning = false;
    this.#staleModels = new Set(this.#models.filter((model) => isCodeCell(model) && hasProgress(model)));
    this.#renderState();
    const kernel = sessionContext.session?.kernel;
    if (!kernel || !this.#staleModels.size || /restarting|dead/.test(kernel.status)) return;
    // The requests are rejected if the kernel stops, which starts another detection.
    const state = await readKernelState(kernel).catch(() => null);
    if (!state || generation !== this.#generation || this.#panel.isDisposed) return;
    for (const model of this.#models) {
      const widget = findWidgetOutput(model);
      // JupyterLab shows only the title of an untrusted widget, even a live one.
      const isCurrent = widget ? model.trusted && state.widgetIds.has(widget.modelId) : state.sources.has(getSource(model));
      if (isCurrent) this.#staleModels.delete(model);
    }
    this.#renderState();
  }

  /** Run the code cells up to the last one with progress, continuing after errors but not an interrupt. */
  async #resumeWork() {
    const { content: notebook, sessionContext } = this.#panel;
    await sessionContext.ready;
    if (sessionContext.hasNoKernel) await sessionContext.changeKernel({ name: "python3" });
    if (this.#isRunning) return;
    const generation = this.#generation;
    const models = this.#models;
    let lastIndex = models.findLastIndex(hasProgress);
    if (models[lastIndex + 1]?.getMetadata("nbgrader")?.grade && isCodeCell(models[lastIndex + 1])) lastIndex++;
    const cells = notebook.widgets.slice(0, lastIndex + 1).filter((cell) => needsRerun(cell.model));
    notebook.deselectAll();
    notebook.activeCellIndex = findStopIndex(models);
    const stopCell = notebook.activeCell;
    this.#isRunning = true;
    this.#renderState();
    notebook.activate();
    let isInterrupted = false;
    for (const cell of cells) {
      if (cell.isDisposed) continue;
      this.prepareExecution(cell);
      // Unlike `NotebookActions.runCells`, this does not leave edit mode if the learner starts typing.
      const reply = await this.#CodeCell.execute(cell, sessionContext).catch(() => null);
      if (generation !== this.#generation || this.#panel.isDisposed) return;
      isInterrupted = reply?.content.ename === "KeyboardInterrupt";
      if (isInterrupted) {
        notebook.activeCellIndex = notebook.widgets.indexOf(cell);
        break;
      }
    }
    this.#isRunning = false;
    this.#renderState();
    this.#onResumed();
    if (isInterrupted || notebook.activeCell === stopCell) await notebook.scrollToItem(notebook.activeCellIndex, "start");
  }

  #renderState() {
    const texts = TEXTS[this.#language];
    const [button, message] = this.#banner.node.children;
    this.#banner.node.lang = this.#language;
    button.textContent = texts.button;
    button.disabled = this.#isRunning;
    message.textContent = this.#isRunning ? texts.running : texts.message;
    this.#banner.setHidden(!this.#isRunning && !this.#models.some((model) => this.#staleModels.has(model)));
    for (const { model, outputArea } of this.#panel.content.widgets) {
      const widget = this.#staleModels.has(model) && findWidgetOutput(model);
      if (widget) outputArea.node.dataset.actlabNotice = `${widget.title}\n${texts.notice}`;
      else delete outputArea?.node.dataset.actlabNotice;
    }
  }
}
