// Queries on the model of a cell.
const WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
// As in autograder/course/cells.py.
const TEXT_STUBS = ["*Double-click here and write your answer.*", "*Kliknij tu dwukrotnie i wpisz swoją odpowiedź.*"];
const CODE_STUB_PATTERN = /^\s+# .*\n\s+raise NotImplementedError\(\)$/m;

const getOutputs = ({ outputs }) => Array.from({ length: outputs?.length ?? 0 }, (_, index) => outputs.get(index));

export const getSource = (model) => model.sharedModel.getSource().trim();

export const getVerdict = (model) => getOutputs(model).map((output) => output.metadata.actlab?.verdict).find(Boolean);

export const isAnswerCell = (model) => Boolean(model.getMetadata("nbgrader")?.solution);

export const hasStub = (model) =>
  model.type === "code" ? CODE_STUB_PATTERN.test(getSource(model)) : TEXT_STUBS.includes(getSource(model));

export const hasAnswer = (model) => isAnswerCell(model) && !hasStub(model);

/** Return the model id and title of the cell's first widget output, or undefined if it has none. */
export function findWidgetOutput(model) {
  const data = getOutputs(model).find((output) => output.data[WIDGET_MIME_TYPE])?.data;
  return data && { modelId: data[WIDGET_MIME_TYPE].model_id, title: data["text/plain"] ?? "" };
}
