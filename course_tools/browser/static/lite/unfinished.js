// What a student should hear of before they hand a notebook in.

import { UNWRITTEN, sourceOf } from "../notebook.js";
import { codeCells, isTotal } from "./cells.js";
import { currentStamp } from "./verdicts.js";

const MOST_NAMES = 8;
const BLANK = /^(\w+) *= *\.\.\. *(?:#.*)?$|^def (\w+)\(.*\n(?: +(?:#|""").*\n)* +return \.\.\./gm;

/**
 * Names what is blank or unreadable, or is empty if nothing is.
 * @param {any} panel
 */
export function unfinished(panel) {
  /** @type {import("../notebook.js").Cell[]} */
  const answers = panel.model.toJSON().cells.filter((/** @type {any} */ cell) => {
    return cell.metadata.nbgrader?.solution;
  });
  const code = answers.filter((cell) => cell.cell_type === "code").map(sourceOf).join("\n");
  const total = codeCells(panel.content).find(isTotal);
  // Only Python can tell what is unreadable, and it may not have run.
  const names =
    (total && currentStamp(total)?.unfinished) ??
    Array.from(code.matchAll(BLANK), ([, variable, program]) => variable ?? program);
  const empty = answers.filter((cell) => cell.metadata.nbgrader.grade && isEmpty(cell)).length;
  const things = [
    /^student_id *= *(""|'') *$/m.test(code) && "your course id",
    ...(names.length > MOST_NAMES ? byProblem(names) : names),
    empty && `${empty} ${empty > 1 ? "answers" : "answer"} that your instructor will mark`,
  ].filter(Boolean);
  return things.length ? `Blank or unreadable: ${things.join(", ")}.` : "";
}

/** @param {import("../notebook.js").Cell} cell */
function isEmpty(cell) {
  const filler = cell.cell_type === "code" ? /^ *#.*/gm : UNWRITTEN;
  return !sourceOf(cell).replace(filler, "").trim();
}

/** @param {string[]} names */
function byProblem(names) {
  const numbers = new Set(names.map((name) => name.split("_").at(-1)));
  return [`answers to ${numbers.size > 1 ? "problems" : "problem"} ${[...numbers].join(", ")}`];
}
