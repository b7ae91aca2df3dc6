// Two versions of a notebook that grew from one, made one again, cell by cell.

import { nameOf, sourceOf } from "../notebook.js";

/**
 * @typedef {import("../notebook.js").Notebook} Notebook
 * @typedef {import("../notebook.js").Cell} Cell
 */

/**
 * Whether two pieces of a notebook are equal. A file may hold any text as a list of its lines.
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  const [a, b] = [one, other].map((piece) =>
    JSON.stringify(piece ?? {}, (_, value) => {
      if (typeof value !== "object" || !value) return value;
      if (!Array.isArray(value)) return Object.fromEntries(Object.entries(value).sort(byKey));
      return value.every((line) => typeof line === "string") ? value.join("") : value;
    }),
  );
  return a === b;
}

/** @type {(one: [string, unknown], other: [string, unknown]) => number} */
const byKey = ([a], [b]) => (a < b ? -1 : 1);

/**
 * The cells, by names that another version shares. An older notebook's cells have no ids.
 * @param {Notebook} notebook
 */
export function cellsByKey(notebook) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const cell of notebook.cells) {
    let key = cell.id ?? nameOf(cell);
    while (cells.has(key)) key += "+";
    cells.set(key, cell);
  }
  return cells;
}

/**
 * Each side's changes are taken. Where both changed one thing, mine stands, and `clash` says
 * whether that left out any of their work.
 * @param {Notebook} base
 * @param {Notebook} mine
 * @param {Notebook} theirs
 */
export function merge(base, mine, theirs) {
  const [old, my, their] = [base, mine, theirs].map(cellsByKey);
  const isMyOrderNew = !same([...old.keys()].join(), [...my.keys()].join());
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  let clash = false;
  for (const key of isMyOrderNew ? woven(my, their) : woven(their, my)) {
    const [was, a, b] = [old, my, their].map((version) => version.get(key));
    const cell = a && b ? mergeCell(was ?? b, a, b) : (a ?? b);
    // A deletion stands, unless the other side has worked in that cell.
    if (!cell || (!(a && b) && was && same(workIn(was), workIn(cell)))) continue;
    cells.set(key, cell);
    if (a && b) clash ||= [cell, was, a].every((x) => !x || !same(workIn(x), workIn(b)));
  }
  return { cells, metadata: byField(base.metadata, mine.metadata, theirs.metadata), clash };
}

/** @param {Cell} cell */
function workIn({ cell_type, source, attachments = {} }) {
  return { cell_type, source, attachments };
}

/**
 * The first version's keys, and each that only the second has, after the one that it follows there.
 * @param {Map<string, Cell>} first
 * @param {Map<string, Cell>} second
 */
function woven(first, second) {
  const keys = [...first.keys()];
  let place = 0;
  for (const key of second.keys()) {
    if (first.has(key)) place = keys.indexOf(key) + 1;
    else keys.splice(place++, 0, key);
  }
  return keys;
}

/**
 * @param {Cell} base
 * @param {Cell} mine
 * @param {Cell} theirs
 * @returns {Cell}
 */
function mergeCell(base, mine, theirs) {
  const cell = byField(base, mine, theirs);
  cell.metadata = byField(base.metadata, mine.metadata, theirs.metadata);
  const attachments = byField(base.attachments, mine.attachments, theirs.attachments);
  cell.attachments = Object.keys(attachments).length ? attachments : undefined;
  // Outputs may run scripts only if the version that they came from was trusted.
  if (!same(cell.outputs, mine.outputs)) cell.metadata.trusted = theirs.metadata?.trusted;
  return cell;
}

/** @type {(base: any, mine: any, theirs: any) => any} */
function byField(base = {}, mine = {}, theirs = {}) {
  const fields = Object.keys({ ...mine, ...theirs }).map((name) => {
    const isTheirs = same(mine[name], base[name]) && !same(theirs[name], base[name]);
    return [name, (isTheirs ? theirs : mine)[name]];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/**
 * Bring JupyterLab's model to a merged version, changing only what differs. Loading the version
 * whole would lose the student's place.
 * @param {any} model
 * @param {ReturnType<typeof merge>} merged
 */
export function takeUp(model, { cells, metadata }) {
  const shared = model.sharedModel;
  const shown = cellsByKey(model.toJSON());
  const keys = [...shown.keys()];
  for (const [key, cell] of [...shown].reverse()) {
    if (cells.get(key)?.cell_type === cell.cell_type) continue;
    shared.deleteCell(keys.indexOf(key));
    keys.splice(keys.indexOf(key), 1);
  }
  for (const [place, [key, cell]] of [...cells].entries()) {
    const from = keys.indexOf(key);
    if (from === place) {
      update(model.cells.get(place), cell);
      continue;
    }
    if (from >= 0) {
      shared.deleteCell(from);
      keys.splice(from, 1);
    }
    shared.insertCell(place, cell);
    keys.splice(place, 0, key);
  }
  if (!same(shared.metadata, metadata)) shared.setMetadata(metadata);
}

/**
 * @param {any} model JupyterLab's, of one cell.
 * @param {Cell} cell
 */
function update(model, cell) {
  const [shared, shown] = [model.sharedModel, model.toJSON()];
  if (!same(shown.attachments, cell.attachments)) shared.setAttachments(cell.attachments);
  if (!same(shown.source, cell.source)) shared.setSource(sourceOf(cell));
  if (!same(shown.outputs, cell.outputs)) {
    model.outputs.clear();
    model.trusted = Boolean(cell.metadata.trusted);
    model.outputs.fromJSON(cell.outputs ?? []);
  }
  if (!same(shown.execution_count, cell.execution_count)) model.executionCount = cell.execution_count;
  if (!same(shown.metadata, cell.metadata)) shared.setMetadata(cell.metadata);
}
