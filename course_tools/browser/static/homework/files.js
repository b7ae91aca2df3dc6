// The work as a whole: downloading it, and putting a file, an earlier copy or a blank in its place.

import { button, find, make, one, say, wordsOf } from "../dom.js";
import { download, idForName, readNotebook } from "../notebook.js";
import { earlierCopies } from "../notebook-store.js";
import { carriedOver, isSameAssignment } from "./versions.js";

/** @typedef {import("./work.js").Work} Work */

const AFRESH = "Start again with no answers? Your work so far will be kept under “Earlier copies”.";

/** @param {string} words */
function report(words) {
  say(find("#hand-in .ct-status"), words);
}

/**
 * @param {string} action
 * @param {() => void} pressed
 */
function onPress(action, pressed) {
  find(`[data-action=${action}]`).addEventListener("click", pressed);
}

/** @param {Work} work */
export function offerFiles(work) {
  const chooser = one(find("#hand-in"), "[type=file]", HTMLInputElement);
  onPress("download", () => {
    const name = download(work.notebook, work.path);
    report(`Downloaded ${name}. Now hand that file in, where your instructor asks.`);
  });
  onPress("open", () => chooser.click());
  onPress("afresh", () => confirm(AFRESH) && work.replace(structuredClone(work.published)));
  onPress("carry", async () => {
    if (await isOutOfDate(work)) location.reload();
    else work.replace(carriedOver(work.notebook, work.published));
  });
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    chooser.value = "";
    if (file) openFile(work, file).catch((error) => report(wordsOf(error)));
  });
  find(".ct-copies").addEventListener("toggle", () => listCopies(work));
  work.addEventListener("replace", () => work.turn.then(() => listCopies(work)));
}

/**
 * Whether this page has been open since before the site was last published.
 * @param {Work} work
 */
async function isOutOfDate({ published }) {
  const address = one(document, "link[rel=alternate]", HTMLLinkElement).href;
  const latest = await fetch(address, { cache: "no-cache" })
    .then((x) => x.json())
    .catch(() => published);
  return latest.metadata.course_tools.edition !== published.metadata.course_tools?.edition;
}

/**
 * @param {Work} work
 * @param {File} file
 */
async function openFile(work, file) {
  const notebook = await readNotebook(file);
  if (!isSameAssignment(notebook, work.published)) {
    throw new Error(`${file.name} does not have this page’s questions. Nothing has been changed.`);
  }
  work.replace(notebook);
  report(`${file.name} is open.`);
}

/** @param {Work} work */
async function listCopies(work) {
  const stored = await earlierCopies(work.path).catch(() => []);
  const items = [...new Map([...stored, ...work.kept])]
    .sort()
    .reverse()
    .map(([path, notebook]) => {
      const id = idForName(notebook);
      const name = `${/until (.*)\.ipynb$/.exec(path)?.[1]}${id && `, id ${id}`}`;
      const open = () => {
        work.replace(structuredClone(notebook));
        report(`The copy of ${name} is open.`);
      };
      return make("li", {}, button(`Open ${name}`, open));
    });
  find(".ct-copies ul").replaceChildren(
    ...(items.length ? items : [make("li", {}, "There are none.")]),
  );
}
