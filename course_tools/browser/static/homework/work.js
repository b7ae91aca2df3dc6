// The student's notebook. Each change is made to what is stored at that moment, so that whatever
// another tab or JupyterLite has saved meanwhile stays.

import { datedPath, haveSameWork, nameOf, sourceOf } from "../notebook.js";
import { update } from "../notebook-store.js";
import { haveSameQuestions } from "./versions.js";

/**
 * @typedef {import("../notebook.js").Notebook} Notebook
 * @typedef {import("../notebook.js").Cell} Cell
 * @typedef {(notebook: Notebook) => void} Edit
 */

// A save that takes longer than this is not to be trusted.
const PATIENCE_MS = 3000;

export class Work extends EventTarget {
  /** @type {Edit[]} */
  unsaved = [];
  /** Whether this notebook is still to take the place of the stored one. */
  isReplacing = false;
  /** @type {Map<string, Notebook>} Replaced work, by its dated path, until it is stored. */
  kept = new Map();
  lastPath = "";
  copies = 0;
  isFailing = false;
  /** @type {Promise<unknown>} */
  turn = Promise.resolve();
  tabs = new BroadcastChannel("course-tools.notebooks");

  /** @param {Notebook} published */
  constructor(published) {
    super();
    this.published = published;
    this.path = published.metadata.course_tools?.path ?? "";
    this.notebook = structuredClone(published);
    this.tabs.onmessage = ({ data }) => data.path === this.path && this.sync();
    for (const event of ["focus", "pageshow"]) addEventListener(event, () => this.sync());
    addEventListener("beforeunload", (event) => this.isSaved() || event.preventDefault());
  }

  /**
   * @param {string} name
   * @returns {Cell}
   */
  cell(name, notebook = this.notebook) {
    return notebook.cells.find((cell) => nameOf(cell) === name) ?? { cell_type: "", source: "" };
  }

  /** @param {string} name */
  isUntouched(name) {
    const text = sourceOf(this.cell(name)).trim();
    return !text || text === sourceOf(this.cell(name, this.published)).trim();
  }

  /** Whether the notebook asks what this page asks. If not, the page leaves it alone. */
  fits(notebook = this.notebook) {
    return haveSameQuestions(notebook, this.published);
  }

  isSaved() {
    return !this.unsaved.length;
  }

  /** @param {Edit} edit */
  edit(edit) {
    edit(this.notebook);
    this.unsaved.push(edit);
    this.sync();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Put another notebook in this one's place. Any work that was there is kept under a dated name.
   * @param {Notebook} next
   */
  replace(next) {
    const earlier = this.notebook;
    next.metadata = { course_tools: this.published.metadata.course_tools, ...next.metadata };
    this.notebook = next;
    this.isReplacing = true;
    this.unsaved = [];
    if (this.isWorthKeeping(earlier)) this.kept.set(this.freePath(), earlier);
    this.edit(() => {});
    this.dispatchEvent(new Event("replace"));
  }

  /** @param {string[]} names Answer cells to make blank again, once a copy of the work is kept. */
  clear(names) {
    const next = structuredClone(this.notebook);
    for (const name of names) {
      Object.assign(this.cell(name, next), structuredClone(this.cell(name, this.published)));
    }
    this.replace(next);
  }

  /** Two copies may be made in one second. */
  freePath() {
    const path = datedPath(this.path);
    [this.copies, this.lastPath] = [path === this.lastPath ? this.copies + 1 : 1, path];
    return this.copies > 1 ? path.replace(/\.ipynb$/, ` (${this.copies}).ipynb`) : path;
  }

  /** @param {Notebook} earlier */
  isWorthKeeping(earlier) {
    return ![this.notebook, this.published].some((other) => haveSameWork(other, earlier));
  }

  /** Save the edits, and take up what has been saved elsewhere. */
  sync() {
    /** @param {boolean} isFailing */
    const report = (isFailing) => {
      this.isFailing = isFailing;
      this.dispatchEvent(new Event("change"));
    };
    const timer = setTimeout(() => report(true), PATIENCE_MS);
    const turn = this.turn.then(() => this.exchange()).finally(() => clearTimeout(timer));
    this.turn = turn.then(
      () => report(false),
      () => report(true),
    );
  }

  async exchange() {
    let [saving, count] = [this.notebook, 0];
    const stored = await update(this.path, (found) => {
      [saving, count] = [this.notebook, this.unsaved.length];
      return count ? this.changesTo(found) : {};
    });
    if (count) this.tabs.postMessage({ path: this.path });
    if (saving !== this.notebook) return;
    this.isReplacing = false;
    this.kept.clear();
    this.unsaved.splice(0, count);
    if (!stored || (this.unsaved.length && !this.fits(stored))) return;
    this.notebook = stored;
    for (const edit of this.unsaved) edit(stored);
  }

  /** @param {Notebook | undefined} stored */
  changesTo(stored) {
    if (!stored || this.isReplacing) {
      const isKept = [...this.kept.values()].some((x) => stored && haveSameWork(x, stored));
      if (stored && !isKept && this.isWorthKeeping(stored)) this.kept.set(this.freePath(), stored);
      return { ...Object.fromEntries(this.kept), [this.path]: structuredClone(this.notebook) };
    }
    // Another tab has put other questions in the place of those that were answered here.
    if (!this.fits(stored)) return { [this.freePath()]: this.notebook };
    for (const edit of this.unsaved) edit(stored);
    return { [this.path]: stored };
  }
}
