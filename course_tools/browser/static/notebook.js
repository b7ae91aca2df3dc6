// A notebook as its file holds it, for the homework page and for the bar above JupyterLite.

import { make } from "./dom.js";

/**
 * @typedef {{ path: string, page: string, edition: string, homework?: string }} Stamp
 * @typedef {object} Cell
 * @property {string} cell_type
 * @property {string | string[]} source
 * @property {string} [id]
 * @property {any} [metadata]
 * @property {any[]} [outputs]
 * @property {number | null} [execution_count]
 * @property {Record<string, Record<string, string>>} [attachments]
 * @typedef {{ cells: Cell[], metadata: { course_tools?: Stamp } }} Notebook
 */

const MOST_MB = 100;
/** What nbgrader leaves in the place of a written answer. */
export const UNWRITTEN = "YOUR ANSWER HERE";

/** @param {Cell | undefined} cell */
export function sourceOf(cell) {
  return [cell?.source ?? ""].flat().join("");
}

/**
 * The name by which the grader knows a cell.
 * @param {Cell} cell
 * @returns {string}
 */
export function nameOf(cell) {
  return cell.metadata?.nbgrader?.grade_id ?? "";
}

/**
 * Whether two notebooks hold the same work, whatever their outputs.
 * @param {Notebook} one
 * @param {Notebook} other
 */
export function haveSameWork(one, other) {
  const [a, b] = [one, other].map((x) => JSON.stringify(x.cells.map(sourceOf)));
  return a === b;
}

/**
 * The path for a copy of work that is about to be replaced.
 * @param {string} path
 */
export function datedPath(path) {
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  return path.replace(/\.ipynb$/, ` until ${time}.ipynb`);
}

/**
 * A file's notebook, or an error that says why it has none.
 * @param {File} file
 */
export async function readNotebook(file) {
  if (file.size > MOST_MB * 2 ** 20) throw new Error(`${file.name} is over ${MOST_MB} MB.`);
  /** @type {Notebook | undefined} */
  const notebook = await new Response(file).json().catch(() => undefined);
  if (!Array.isArray(notebook?.cells) || !notebook.cells.every((cell) => cell?.cell_type)) {
    const fault = /\.ipynb$/i.test(file.name)
      ? "is empty or damaged. Download it again."
      : "is not a notebook. Choose a file that ends in .ipynb.";
    throw new Error(`${file.name} ${fault}`);
  }
  // Someone else's saved outputs must not run as scripts.
  for (const cell of notebook.cells) delete cell.metadata?.trusted;
  return notebook;
}

/**
 * The student's id, as far as a file's name can hold it.
 * @param {Notebook} notebook
 */
export function idForName(notebook) {
  const answers = notebook.cells.filter((cell) => cell.metadata?.nbgrader?.solution);
  const lines = answers.map(sourceOf).join("\n");
  const [, id = ""] = /^student_id *= *["']?([^"'#\n]*)/m.exec(lines) ?? [];
  return id.replace(/[^\p{L}\p{N}@._-]/gu, "").replace(/^\.+/, "").slice(0, 60);
}

/**
 * Hand the notebook to the browser as a file, and give that file's name.
 * @param {Notebook} notebook
 * @param {string} path
 */
export function download(notebook, path) {
  const [file, folder] = path.split("/").reverse();
  // A chapter must not be mistaken for the homework of the same name. The notebooks in any other
  // folder make up one assignment, and the grader tells them apart by their names.
  const own = idForName(notebook);
  const id = folder || file.startsWith(`${own}_`) ? "" : own;
  const name = `${folder === "chapters" ? "chapter " : id && `${id}_`}${file}`;
  // With any more exact type, some browsers add an ending of their own to the name.
  const bytes = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/octet-stream" });
  make("a", { href: URL.createObjectURL(bytes), download: name }).click();
  return name;
}
