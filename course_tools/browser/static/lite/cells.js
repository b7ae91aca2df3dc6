// The part that each of JupyterLab's code cells plays in an assignment.

/** @type {Set<any>} */
const notebooks = new Set();

/** @param {any} notebook JupyterLab's widget. */
export function register(notebook) {
  notebooks.add(notebook);
  notebook.disposed.connect(() => notebooks.delete(notebook));
}

/**
 * A cell has no parent until it has been drawn. A console's cell has no notebook.
 * @param {any} cell
 */
export function notebookOf(cell) {
  return [...notebooks].find((notebook) => notebook.widgets.includes(cell));
}

/**
 * @param {any} notebook
 * @returns {any[]}
 */
export function codeCells(notebook) {
  return notebook.widgets.filter((/** @type {any} */ cell) => cell.model?.type === "code");
}

/**
 * @param {any} cell
 * @returns {string}
 */
export function codeOf(cell) {
  return cell.model.sharedModel.getSource();
}

/**
 * @param {any} cell
 * @returns {any[]} As the notebook's file holds them.
 */
export function outputsOf({ model: { outputs } }) {
  return outputs.toJSON();
}

/** @param {any} cell */
export function labelsOf(cell) {
  return cell.model.getMetadata("nbgrader") ?? {};
}

/** @param {any} cell */
export function isAnswer(cell) {
  return Boolean(labelsOf(cell).solution);
}

/** @param {any} cell */
export function isCheck(cell) {
  return Boolean(labelsOf(cell).grade) && !isAnswer(cell);
}

/** @param {any} cell */
export function isTotal(cell) {
  return Boolean(labelsOf(cell).locked) && /^\w+\.total\(\)/m.test(codeOf(cell));
}

/**
 * Whether a cell marks answers, be it the course's or one that the student has made.
 * @param {any} cell
 */
export function givesVerdict(cell) {
  return isCheck(cell) || /^[^#\n]*\.(check|total)\(/m.test(codeOf(cell));
}

/**
 * Whether a cell is the course's own, and only sets up or asks.
 * @param {any} cell
 */
export function isGiven(cell) {
  return Boolean(labelsOf(cell).locked) && !givesVerdict(cell);
}

/** @param {any} notebook */
export function firstError(notebook) {
  return codeCells(notebook).find((/** @type {any} */ { model: { outputs } }) =>
    Array.from({ length: outputs.length }, (_, i) => outputs.get(i).type).includes("error"),
  );
}
