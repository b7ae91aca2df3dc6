// The web worker. Its first message says where Python is, and each later one is a call.

// Importing makes little garbage, and looking for it would only add to the wait.
const START = `
import gc
gc.disable()
from course_tools.browser.bridge import call_json
gc.freeze()
gc.enable()
call_json`;

/** @param {unknown} error */
function fail(error) {
  self.postMessage({ failure: `${error}` });
}

// Pyodide waits for ever if its WebAssembly fails to arrive, or arrives with the wrong media type.
const streaming = WebAssembly.instantiateStreaming;
/**
 * @param {Response | PromiseLike<Response>} source
 * @param {WebAssembly.Imports} [imports]
 */
WebAssembly.instantiateStreaming = async (source, imports) => {
  try {
    const response = await source;
    return await (response.headers.get("content-type") === "application/wasm"
      ? streaming(response, imports)
      : WebAssembly.instantiate(await response.arrayBuffer(), imports));
  } catch (error) {
    fail(error);
    throw error;
  }
};

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} folder */
async function startPyodide(folder) {
  const indexURL = new URL(folder, import.meta.url).href;
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  return loadPyodide({ indexURL });
}

self.onunhandledrejection = (event) => {
  event.preventDefault();
  fail(event.reason);
};

self.onmessage = async ({ data: places }) => {
  try {
    const [python, core] = await Promise.all([startPyodide(places.pyodide), download(places.core)]);
    python.unpackArchive(core, "zip");
    const call = python.runPython(START);
    self.onmessage = ({ data }) => {
      try {
        self.postMessage({ reply: call(data.name, data.options) });
      } catch (error) {
        fail(error);
      }
    };
    self.postMessage({});
  } catch (error) {
    fail(error);
  }
};
