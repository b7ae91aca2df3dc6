// The student's notebooks in this browser's storage, and the published ones behind them.

import { datedPath, haveSameWork, readNotebook } from "../notebook.js";
import { catchUp, finishSaving, otherTabs } from "./saving.js";

/** @typedef {import("../notebook.js").Notebook} Notebook */

/**
 * The site's own notebook at this path, if it has one.
 * @param {string} path
 * @returns {Promise<Notebook | undefined>}
 */
export async function published(path) {
  const listing = await fetch(`../api/contents/${path.replace(/[^/]*$/, "")}all.json`);
  const files = listing.ok ? (await listing.json()).content : [];
  if (!files.some((/** @type {{ path: string }} */ file) => file.path === path)) return undefined;
  return (await fetch(`../files/${path}`, { cache: "no-cache" })).json();
}

/**
 * A file's notebook, and the path that it belongs at.
 * @param {File} file
 */
export async function read(file) {
  const notebook = await readNotebook(file);
  // A download may have been renamed, but the book's own notebooks know their paths.
  const name = file.name.replace(/(\.ipynb)?(\.\w+)?$/i, ".ipynb").replace(/[%:#?]/g, "_");
  const own = notebook.metadata?.course_tools?.path ?? "";
  return { notebook, path: /^([\w -]+\/)?[\w -]+\.ipynb$/.test(own) ? own : name };
}

/**
 * Put a notebook at this path and open it, keeping under a dated name any work that was there.
 * @param {any} contents
 * @param {string} path
 * @param {Notebook} notebook
 */
export async function replace(contents, path, notebook) {
  await finishSaving();
  const kept = await keep(contents, path, notebook);
  await contents.save(path, { type: "notebook", format: "json", content: notebook });
  otherTabs.postMessage({ path });
  // A new page has a new Python, in which no old answer lingers.
  location.replace(`?${new URLSearchParams(kept ? { path, kept } : { path })}`);
}

/**
 * JupyterLab offers to overwrite a notebook with an upload.
 * @param {any} contents
 * @param {(kept: string) => void} announce
 */
export function keepWhatIsOverwritten(contents, announce) {
  const save = contents.save.bind(contents);
  contents.save = async (/** @type {string} */ path, /** @type {any} */ file) => {
    if (!path.endsWith(".ipynb") || file.format !== "base64") return save(path, file);
    const kept = (file.chunk ?? 1) === 1 && (await keep(contents, path));
    if (kept) announce(kept);
    const saved = await save(path, file);
    if ((file.chunk ?? -1) !== -1) return saved;
    // Like any file that is opened, an upload must not bring scripts to the tabs that merge it.
    const bytes = new File([JSON.stringify(await stored(contents, path))], path);
    await save(path, { type: "notebook", format: "json", content: await readNotebook(bytes) });
    otherTabs.postMessage({ path });
    catchUp(path);
    return saved;
  };
}

/**
 * Copy the work at this path to a dated name, and give that name, unless there is nothing to lose.
 * @param {any} contents
 * @param {string} path
 * @param {Notebook} [successor]
 */
async function keep(contents, path, successor) {
  const old = await stored(contents, path);
  const spare = [successor, await published(path).catch(() => undefined)];
  if (!old || spare.some((other) => other && haveSameWork(other, old))) return undefined;
  const kept = datedPath(path);
  await contents.save(kept, { type: "notebook", format: "json", content: old });
  return kept;
}

/**
 * @param {any} contents
 * @param {string} path
 * @returns {Promise<Notebook | undefined>}
 */
async function stored(contents, path) {
  try {
    return (await contents.get(path, { content: true, format: "json" })).content;
  } catch (error) {
    if (/** @type {any} */ (error).response?.status === 404) return undefined;
    throw error;
  }
}
