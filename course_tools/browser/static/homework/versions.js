// How a student's notebook stands to the published one, which may have been revised since.

import { nameOf, sourceOf } from "../notebook.js";

/**
 * @typedef {import("../notebook.js").Notebook} Notebook
 * @typedef {import("../notebook.js").Cell} Cell
 */

// These change no problem: where the package comes from, the points, and sealed questions' words.
const INCIDENTAL =
  /^try:\n +import course_tools\n.*\n.*\n|^\w+\.points = .*|questions="""[^"]*"""/gm;

// Every written question ends with this.
const ADVICE = /(Double-click the cell|Your instructor marks it).*/;

/** @param {Cell} cell */
function isAnswer(cell) {
  return Boolean(cell.metadata?.nbgrader?.solution);
}

/** @param {Cell | undefined} cell */
function wordsOf(cell) {
  return sourceOf(cell).replaceAll("\r", "").replace(INCIDENTAL, "").replace(/\n+/g, "\n").trim();
}

/**
 * @typedef {object} Question
 * @property {Cell} answer
 * @property {string} asked What is asked, whatever its place in the notebook.
 * @property {string} number A problem's, which ends the names of its variables.
 */

/**
 * What each answer cell answers: the cell before it and, for a problem, the assignment's settings.
 * @param {Notebook} notebook
 * @returns {Question[]}
 */
function questionsOf({ cells }) {
  const named = cells.filter(nameOf);
  const fixed = named.filter((cell) => !isAnswer(cell));
  const [settings = ""] = /Assignment\(.*/.exec(fixed.map(wordsOf).join("\n")) ?? [];
  return named.filter(isAnswer).map((answer) => {
    const before = named[named.indexOf(answer) - 1];
    const words = fixed.includes(before) ? wordsOf(before) : "";
    const [call, number = ""] = /\.ask\((\d+)/.exec(words) ?? [];
    if (call) {
      // With variants, a problem's place also picks its numbers.
      const asked = /variants=True/.test(settings) ? words : words.replace(call, "");
      return { answer, number, asked: `${settings} ${asked}` };
    }
    const isId = nameOf(answer) === "student-id";
    return {
      answer,
      number,
      asked: isId ? "id" : words.replace(/^#+ Problem \d+|out of [\d.]+$/g, ""),
    };
  });
}

/**
 * Whether answers to the published notebook can be written into this one.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
export function haveSameQuestions(notebook, published) {
  const [own, due] = [notebook, published].map((x) =>
    JSON.stringify([...new Map(questionsOf(x).map((y) => [nameOf(y.answer), y.asked]))].sort()),
  );
  const code = new Map(notebook.cells.map((cell) => [nameOf(cell), wordsOf(cell)]));
  const fixed = published.cells.filter((x) => x.cell_type === "code" && !isAnswer(x));
  const kept = fixed.filter((cell) => nameOf(cell) && code.has(nameOf(cell)));
  return own === due && kept.every((cell) => code.get(nameOf(cell)) === wordsOf(cell));
}

/**
 * Whether a written question is another one reworded: they share most of their words.
 * @param {Question} one
 * @param {Question} other
 */
function isReworded(one, other) {
  const [a, b] = [one, other].map(
    ({ asked }) => new Set(asked.replace(ADVICE, "").match(/[\p{L}\d]+/gu)),
  );
  const shared = [...a].filter((word) => b.has(word)).length;
  return !one.number && !other.number && 2 * shared > Math.max(a.size, b.size);
}

/**
 * For each published answer cell, the question that it was in this notebook, if any.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
function paired(notebook, published) {
  const [own, due] = [new Set(questionsOf(notebook)), questionsOf(published)];
  /** @type {Map<Question, Question>} */
  const pairs = new Map();
  /** @type {typeof isReworded} */
  const isSame = (one, other) => one.asked === other.asked;
  for (const matches of [isSame, isReworded]) {
    for (const now of due.filter((question) => !pairs.has(question))) {
      const was = [...own].find(
        (x) => x.answer.cell_type === now.answer.cell_type && matches(x, now),
      );
      if (was && own.delete(was)) pairs.set(now, was);
    }
  }
  return pairs;
}

/**
 * The published notebook, with the student's answer to each question that it still asks.
 * @param {Notebook} notebook
 * @param {Notebook} published
 */
export function carriedOver(notebook, published) {
  const next = structuredClone(published);
  for (const [now, was] of paired(notebook, next)) {
    const variables = new RegExp(String.raw`(?<=[a-z]_)${was.number}\b`, "g");
    const source = sourceOf(was.answer);
    now.answer.source = was.number ? source.replace(variables, now.number) : source;
    if (was.answer.attachments) now.answer.attachments = structuredClone(was.answer.attachments);
  }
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
  if (own.name !== due.name) return false;
  if (own.path) return own.path === due.path;
  return [...paired(notebook, published).keys()].some(({ asked }) => asked !== "id");
}
