// A verdict is stamped with a digest of the code that it marked, and greyed once that code changes.
// The stamp is in the output, so it holds through a reload, and for another tab's edit.

import * as is from "./cells.js";
import { codeCells, codeOf, labelsOf, notebookOf, outputsOf } from "./cells.js";

/** @typedef {{ marked: string, stopped?: boolean, unfinished?: string[] }} Stamp */

const OUTDATED = "Out of date: an answer has changed. Run this cell again.";
// The grader takes this record for what the student saw.
const SEEN = "application/vnd.course-tools.seen.v1+json";

/**
 * The cells that a cell's output speaks of. For a check, those of its problem and the student's id.
 * @param {any} cell
 */
function subjectOf(cell) {
  if (!is.givesVerdict(cell)) return [cell];
  const cells = codeCells(notebookOf(cell));
  const above = cells.slice(0, cells.indexOf(cell) + 1);
  if (!is.isCheck(cell)) return above;
  const answer = above.map(is.isAnswer).lastIndexOf(true);
  const start = above.slice(0, answer + 1).map(is.isCheck).lastIndexOf(true);
  return above.filter((x, k) => k > start || labelsOf(x).grade_id === "student-id");
}

/**
 * FNV-1a, since the browser's own digests cannot be had at once.
 * @param {any} cell
 */
export function digestFor(cell) {
  const code = subjectOf(cell).map(codeOf).filter(Boolean).join("\0");
  let hash = 0x811c9dc5;
  for (let k = 0; k < code.length; k++) hash = Math.imul(hash ^ code.charCodeAt(k), 0x01000193);
  return (hash >>> 0).toString(16);
}

/**
 * @param {any} cell
 * @returns {Stamp | undefined}
 */
function stampOf({ model: { outputs } }) {
  return outputs.length ? outputs.get(outputs.length - 1).metadata.course_tools : undefined;
}

/**
 * The cell's stamp, if what it speaks of is still on the screen.
 * @param {any} cell
 */
export function currentStamp(cell) {
  const found = stampOf(cell);
  return found && found.marked === digestFor(cell) ? found : undefined;
}

/**
 * @param {any} cell
 * @param {Stamp} course_tools
 */
export function stamp(cell, course_tools) {
  const { outputs } = cell.model;
  const last = outputsOf(cell).at(-1);
  if (!last) return;
  // Printed text and errors have no metadata.
  if (!last.metadata) outputs.add({ ...note(""), metadata: { course_tools } });
  else outputs.set(outputs.length - 1, { ...last, metadata: { ...last.metadata, course_tools } });
}

/**
 * An output in our own words.
 * @param {string} words
 * @param {string} kind
 */
export function note(words, kind = "") {
  const html = words ? { "text/html": `<p class="ct-note ${kind}">${words}</p>` } : {};
  return { output_type: "display_data", data: { "text/plain": words, ...html }, metadata: {} };
}

/**
 * The feedback stays, since the student is reading it as they mend their answer.
 * @param {any} notebook
 */
export function greyOutdated(notebook) {
  for (const cell of codeCells(notebook)) {
    if (!stampOf(cell) || !is.givesVerdict(cell) || currentStamp(cell)) continue;
    const outputs = structuredClone(outputsOf(cell));
    for (const output of outputs) {
      delete output.data?.[SEEN];
      delete output.metadata?.course_tools;
    }
    cell.model.outputs.fromJSON([note(OUTDATED, "ct-outdated"), ...outputs]);
  }
}

/**
 * Watch a notebook that has just been opened. It may have been run in another Jupyter.
 * @param {any} notebook
 */
export function watchVerdicts(notebook) {
  for (const cell of codeCells(notebook).filter(is.givesVerdict)) {
    const isGrey = `${outputsOf(cell)[0]?.data?.["text/plain"]}` === OUTDATED;
    if (!stampOf(cell) && !isGrey) stamp(cell, { marked: digestFor(cell) });
  }
  let waiting = false;
  function greySoon() {
    if (waiting) return;
    waiting = true;
    // A cell that is being moved, or merged with another tab's, is whole again by then.
    queueMicrotask(() => {
      waiting = false;
      if (!notebook.isDisposed) greyOutdated(notebook);
    });
  }
  notebook.model.contentChanged.connect(greySoon);
  greySoon();
}
