import { getSource } from "./cells.js";

const saversByContext = new WeakMap();

/** Saves one document, and serialises all its saves: JupyterLab reports concurrent ones as a conflict. */
export class NotebookSaver {
  #context;
  #savedSources;
  #isSaveQueued = false;

  static forContext(context) {
    if (!saversByContext.has(context)) saversByContext.set(context, new NotebookSaver(context));
    return saversByContext.get(context);
  }

  constructor(context) {
    this.#context = context;
    this.#savedSources = this.#serializeCells(getSource);
    const save = context.save.bind(context);
    let queue = Promise.resolve();
    context.save = () => (queue = queue.catch(() => {}).then(() => this.#runSave(save)));
  }

  /** Save, unless a save that has not started yet is already queued. */
  requestSave() {
    if (this.#isSaveQueued || !this.#context.contentsModel?.writable) return;
    this.#isSaveQueued = true;
    // JupyterLab shows the error, and the document stays dirty.
    this.#context.save().catch(console.warn);
  }

  /** Save if any cell's source has changed since the last save. */
  saveEdits() {
    if (!this.#isSaveQueued && this.#serializeCells(getSource) !== this.#savedSources) this.requestSave();
  }

  async #runSave(save) {
    this.#isSaveQueued = false;
    if (this.#context.isDisposed) return;
    const getState = (model) => [getSource(model), model.executionCount, model.outputs?.length];
    const initialState = this.#serializeCells(getState);
    this.#savedSources = this.#serializeCells(getSource);
    await save();
    // JupyterLab clears `dirty` even if the document changed during the request.
    if (!this.#context.isDisposed && this.#serializeCells(getState) !== initialState) this.#context.model.dirty = true;
  }

  #serializeCells(getValue) {
    return JSON.stringify([...this.#context.model.cells].map(getValue));
  }
}
