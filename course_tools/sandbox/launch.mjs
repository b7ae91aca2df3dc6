// Pyodide under Deno, started by pyodide.py. Python can reach all that this script can, so the
// boundary is Deno's permissions, and each process serves one submission.
import { runInThisContext } from "node:vm";

import createModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

const [task, packages, argument] = Deno.args;
const here = import.meta.dirname;
const snapshotFile = `${here}/snapshot.bin`;

async function load(options) {
  const env = { PYTHONHASHSEED: "0", MPLBACKEND: "module://matplotlib_inline.backend_inline" };
  const pyodide = await loadPyodide({ indexURL: here, env, ...options });
  pyodide.mountNodeFS("/library", `${here}/library`);
  pyodide.mountNodeFS("/packages", packages);
  return pyodide;
}

function restore() {
  const snapshot = Deno.readFileSync(snapshotFile);
  return load({
    _loadSnapshot: snapshot,
    // Pyodide does not make room for a snapshot that is larger than its first memory.
    async createPyodideModule(settings) {
      const module = await createModule(settings);
      module.growMemory(snapshot.length);
      return module;
    },
  });
}

if (task === "snapshot") {
  const pyodide = await load({ _makeSnapshot: true });
  pyodide.runPython(argument);
  Deno.writeFileSync(snapshotFile, pyodide.makeMemorySnapshot());
} else if (task === "run") {
  (await restore()).runPython(argument);
} else {
  const pyodide = await restore();
  pyodide.setStdin({ read: (buffer) => Deno.stdin.readSync(buffer) ?? 0 });
  pyodide.setStdout({ write: writeAll });
  globalThis.serve = pyodide.pyimport("worker").serve;
  // This ends an endless loop even if the grader has been killed.
  runInThisContext("serve()", { timeout: 1000 * Number(argument) });
}
Deno.exit();

function writeAll(buffer) {
  let sent = 0;
  while (sent < buffer.length) sent += Deno.stdout.writeSync(buffer.subarray(sent));
  return sent;
}
