// JupyterLite's own store of files. The page keeps its notebook there, so that both show one work.

/** @typedef {import("./notebook.js").Notebook} Notebook */

const DATABASE = `JupyterLite Storage - ${new URL("../../lite/", import.meta.url).pathname}`;
const FILES = "files";

/**
 * @param {number} [version]
 * @returns {Promise<IDBDatabase>}
 */
async function open(version) {
  const request = indexedDB.open(DATABASE, version);
  /** @type {IDBDatabase} */
  const database = await new Promise((resolve, reject) => {
    request.onupgradeneeded = () => request.result.createObjectStore(FILES);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  if (database.objectStoreNames.contains(FILES)) return database;
  database.close();
  return open(database.version + 1);
}

/**
 * @param {string} path
 * @param {Notebook} content
 * @param {string} [created]
 */
function record(path, content, created) {
  const now = new Date().toISOString();
  return {
    name: path.split("/").at(-1),
    path,
    created: created ?? now,
    last_modified: now,
    type: "notebook",
    format: "json",
    mimetype: "application/json",
    size: JSON.stringify(content).length,
    writable: true,
    content,
  };
}

/**
 * JupyterLite stores a notebook that was uploaded to it as bytes.
 * @param {any} file
 * @returns {Notebook | undefined}
 */
function notebookIn(file) {
  if (file?.format !== "base64") return file?.content;
  const bytes = Uint8Array.from(atob(file.content), (byte) => byte.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes));
}

/**
 * The copies that `datedPath` has named, each with its path.
 * @param {string} path
 * @returns {Promise<[string, Notebook][]>}
 */
export async function earlierCopies(path) {
  const [database, start] = [await open(), path.replace(/\.ipynb$/, " until ")];
  const files = database.transaction(FILES).objectStore(FILES);
  const reading = files.getAll(IDBKeyRange.bound(start, `${start}\uffff`));
  database.close();
  return new Promise((resolve, reject) => {
    reading.onsuccess = () => resolve(reading.result.map((file) => [file.path, file.content]));
    reading.onerror = () => reject(reading.error);
  });
}

/**
 * Read a notebook and write what `change` gives, by path, with no other tab's save in between.
 * @param {string} path
 * @param {(stored: Notebook | undefined) => Record<string, Notebook>} change
 * @returns {Promise<Notebook | undefined>} What is then at that path.
 */
export async function update(path, change) {
  const database = await open();
  try {
    return await new Promise((resolve, reject) => {
      const transaction = database.transaction(FILES, "readwrite");
      const files = transaction.objectStore(FILES);
      const reading = files.get(path);
      transaction.onabort = () => reject(transaction.error);
      reading.onsuccess = () => {
        const [content, created] = [notebookIn(reading.result), reading.result?.created];
        const changed = change(content);
        for (const [place, notebook] of Object.entries(changed)) {
          files.put(record(place, notebook, created), place);
        }
        transaction.oncomplete = () => resolve(changed[path] ?? content);
      };
    });
  } finally {
    // An open connection would hold up JupyterLite, which adds stores of its own.
    database.close();
  }
}
