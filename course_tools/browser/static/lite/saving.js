// Saves a document at every change, and takes up what another tab or the homework page has saved.
// JupyterLab's own autosave waits two minutes, and then offers to drop one tab's work.

import { update } from "../notebook-store.js";
import { datedPath } from "../notebook.js";
import { merge, same, takeUp } from "./merge.js";

/**
 * @typedef {import("../notebook.js").Notebook} Notebook
 * @typedef {object} Listener
 * @property {(saved: boolean) => void} report
 * @property {(path: string) => void} announceKept
 */

const PAUSE_MS = 200;
const HUNG_MS = 4000;
const NOT_SAVED = "Your work could not be saved. Download it first.";

export const otherTabs = new BroadcastChannel("course-tools.notebooks");
/** @type {Set<any>} JupyterLab's context for each open document. */
const watched = new Set();

/** Save whatever has changed. This rejects if the browser will not store it, or takes too long. */
export async function saveAll() {
  await Promise.all([...watched].filter((x) => x.model.dirty).map((context) => context.save()));
}

/** Save, and then no more, because the page is about to replace a file. */
export async function finishSaving() {
  await saveAll();
  watched.clear();
}

/**
 * A way to save a notebook that first merges into it any save from elsewhere.
 * @param {any} context
 * @param {Listener} listener
 */
function merging(context, { announceKept }) {
  const { model } = context;
  /** @type {Notebook} The stored version that the model last agreed with. */
  let base = model.toJSON();
  let changes = 0;
  model.contentChanged.connect(() => changes++);
  return async () => {
    const { path } = context;
    /** @type {Record<string, Notebook>} */
    const written = {};
    let changesSaved = -1;
    const stored = await update(path, (theirs) => {
      if (!watched.has(context) || !(theirs?.cells || model.dirty)) return written;
      if (theirs?.cells && !same(theirs, base)) {
        const merged = merge(base, model.toJSON(), theirs);
        takeUp(model, merged);
        // If the write fails, their version is still the one that the model has taken in.
        if (merged.clash) written[datedPath(path)] = theirs;
        else base = theirs;
      }
      const mine = model.toJSON();
      if (!same(mine, theirs)) written[path] = mine;
      changesSaved = changes;
      return written;
    });
    if (changesSaved < 0) return;
    base = stored ?? base;
    if (changes === changesSaved) model.dirty = false;
    for (const place of Object.keys(written)) {
      if (place === path) otherTabs.postMessage({ path });
      else announceKept(place);
    }
  };
}

/**
 * @param {any} context
 * @param {Listener} listener
 */
export function keepSaved(context, listener) {
  if (watched.has(context)) return;
  watched.add(context);
  context.disposed.connect(() => watched.delete(context));
  const write = context.model.cells ? merging(context, listener) : context.save.bind(context);
  /** @type {Promise<unknown>} Saves take turns, or each would see the last as another tab's. */
  let latest = Promise.resolve();
  /** @type {Promise<unknown> | undefined} A save that has not begun, and so will hold any change. */
  let next;
  context.save = () => {
    next ??= latest.then(() => {
      next = undefined;
      return write();
    });
    latest = next.catch(() => {});
    return reported(next, listener.report);
  };
  let waiting = false;
  function saveSoon() {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      saveAll().catch(() => {});
    }, PAUSE_MS);
  }
  context.model.contentChanged.connect(saveSoon);
  catchUp(context.path);
}

/**
 * A save that hangs counts as one that failed, until it ends.
 * @param {Promise<unknown>} save
 * @param {Listener["report"]} report
 */
function reported(save, report) {
  return new Promise((resolve, reject) => {
    const fail = () => {
      report(false);
      reject(new Error(NOT_SAVED));
    };
    const hung = setTimeout(fail, HUNG_MS);
    save.then(() => resolve(report(true)), fail).finally(() => clearTimeout(hung));
  });
}

/** @param {string} [path] By default, every notebook that is open. */
export function catchUp(path) {
  for (const context of watched) {
    if (context.model.cells && (path ?? context.path) === context.path) context.save().catch(() => {});
  }
}

otherTabs.addEventListener("message", ({ data }) => catchUp(data.path));
// A tab that the browser had put to sleep has missed its messages.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) saveAll().catch(() => {});
  else catchUp();
});
addEventListener("beforeunload", (event) => {
  if (![...watched].some((context) => context.model.dirty)) return;
  saveAll().catch(() => {});
  event.preventDefault();
});
