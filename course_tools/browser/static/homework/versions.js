// How a student's notebook stands to the published one, which may have been revised since.

import { nameOf, sourceOf } from "../notebook.js";

/**
 * @typedef {import("../notebook.js").Notebook} Notebook
 * @typedef {import("../notebook.js").Cell} Cell
 */

// These change no problem: where the package comes from, the points, and sealed questions' words.
const INCIDENTAL =
  /^try:\n +import course_tools\n.*\n.*\n|^\w+\.points = .*|questions="""[^"]*"""/gm;

/** @param {Cell} cell */
export function isAnswer(cell) {
  return Boolean(cell.metadata?.nbgrader?.solution);
}

/** @param {Cell | undefined} cell */
function wordsOf(cell) {
  return sourceOf(cell).replaceAll("\r", "").replace(INCIDENTAL, "").replace(/\n+/g, "\n").trim();
}

/**
 * What each answer cell answers, by its name: the cell before it, and the assignment's settings.
 * @param {Notebook} notebook
 */
function questionsOf({ cells }) {
  const named = cells.filter(nameOf);
  const settings = /Assignment\(.*/.exec(
    named
      .filter((x) => !isAnswer(x))
      .map(wordsOf)
      .join("\n"),
  );
  /** @type {Map<string, string>} */
  const questions = new Map();
  named.forEach((cell, k) => {
    const before = named[k - 1] && !isAnswer(named[k - 1]) ? named[k - 1] : undefined;
    const isCode = cell.cell_type === "code";
    // A problem keeps its numbers through any rewording, but a written question is its words.
    const asked = isCode && before?.cell_type !== "code" ? "" : wordsOf(before);
    if (isAnswer(cell)) questions.set(nameOf(cell), isCode ? `${settings} ${asked}` : asked);
  });
  return questions;
}

/**
 * Whether answers to the published notebook can be written into this one.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
export function haveSameQuestions(notebook, published) {
  const [own, due] = [notebook, published].map((x) => JSON.stringify([...questionsOf(x)].sort()));
  const code = new Map(notebook.cells.map((cell) => [nameOf(cell), wordsOf(cell)]));
  const fixed = published.cells.filter((x) => x.cell_type === "code" && nameOf(x) && !isAnswer(x));
  return own === due && fixed.every((cell) => code.get(nameOf(cell)) === wordsOf(cell));
}

/**
 * The published notebook, with the student's answer to each question that it still asks.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
export function carriedOver(notebook, published) {
  const [own, due] = [notebook, published].map(questionsOf);
  const next = structuredClone(published);
  next.cells = next.cells.map((cell) => {
    const answer = notebook.cells.find((x) => isAnswer(x) && nameOf(x) === nameOf(cell));
    if (!answer || own.get(nameOf(cell)) !== due.get(nameOf(cell))) return cell;
    return { ...structuredClone(answer), id: cell.id, metadata: cell.metadata };
  });
  return next;
}

/**
 * Whether a notebook is some version of the published one.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
export function isSameAssignment(notebook, published) {
  const [own, due] = [notebook, published].map((x) => ({
    path: x.metadata?.course_tools?.path,
    name: /Assignment\(\s*["']([^"']*)/.exec(x.cells.map(sourceOf).join("\n"))?.[1],
  }));
  return (
    own.name === due.name && (own.path ?? due.path) === due.path && notebook.cells.some(isAnswer)
  );
}
