// The answers in a notebook's code cells, as far as a page can show and change them.

import { nameOf, sourceOf } from "../notebook.js";
import { linesOf, sets, withAnswer } from "./answer-cell.js";

/**
 * @typedef {import("../fields.js").Answer} Answer
 * @typedef {import("./work.js").Work} Work
 */

/**
 * Whether the student has also set one of these variables outside its answer cell.
 * @param {Work} work
 * @param {string} name
 * @param {string[]} variables
 */
export function areSetElsewhere(work, name, variables) {
  const published = new Set(work.published.cells.map(sourceOf));
  const others = work.notebook.cells.filter((x) => x.cell_type === "code" && x !== work.cell(name));
  const own = others.map(sourceOf).filter((source) => !published.has(source));
  return own.some((source) => variables.some((variable) => sets(source, variable)));
}

/**
 * The variables' answers, or nothing if only Python can tell what they are.
 * @param {Work} work
 * @param {string} name The answer cell's.
 * @param {string[]} variables
 * @returns {Answer[] | undefined}
 */
export function answersIn(work, name, variables) {
  const lines = linesOf(sourceOf(work.cell(name)));
  if (!variables.every((x) => lines?.has(x)) || areSetElsewhere(work, name, variables))
    return undefined;
  return variables.map((variable) => lines?.get(variable)?.answer ?? null);
}

/**
 * @param {Work} work
 * @param {string} name
 * @param {string} variable
 * @param {Answer} answer
 */
export function write(work, name, variable, answer) {
  work.edit((notebook) => {
    const cell = work.cell(name, notebook);
    cell.source = withAnswer(sourceOf(cell), variable, answer);
    // No saved verdict may speak for an answer that has changed. A new id changes the problems too.
    const isId = variable === "student_id";
    const check = new RegExp(
      String.raw`\.(total\(|check\(${isId ? "" : `${variable.split("_").at(-1)}\\)`})`,
    );
    for (const other of notebook.cells.filter((x) => x.cell_type === "code" && nameOf(x))) {
      if (
        other === cell ||
        check.test(sourceOf(other)) ||
        (isId && sourceOf(other).includes(".ask("))
      ) {
        other.outputs = structuredClone(work.cell(nameOf(other), work.published).outputs ?? []);
        other.execution_count = null;
      }
    }
  });
}
