// The bar above JupyterLite: run, download, open, start afresh, and where the work is kept.

import { button, make, wordsOf } from "../dom.js";
import { download } from "../notebook.js";
import { keepWhatIsOverwritten, published, read, replace } from "./files.js";
import { firstError, runInTurn } from "./running.js";
import { followTheStudent, keepSaved, saveAll } from "./saving.js";

const SITE = new URL("../../", location.href);
const ROOM_FOR_FILES = 1000;
const RUN = "Run all";
const HAND_IN = "Download to hand in";
const KEPT = "Your work is saved in this browser only, until you download it.";
const NOT_KEPT = "Your work is NOT being saved. Download it now.";
const CHANGED =
  "The course has published a newer version of this notebook. Start afresh to get it; " +
  "this copy will be kept.";

// JupyterLite takes these out of the address as it starts.
const asked = new URLSearchParams(location.search);
// The kernel would take any copy in the browser's cache, so bring that copy up to date.
fetch(new URL("course_tools-0-py3-none-any.whl", SITE), { cache: "no-cache" }).catch(() => {});

/** @type {any} JupyterLab. */
const app = await new Promise((resolve) => {
  const look = () => {
    const found = Reflect.get(window, "jupyterapp");
    return found ? resolve(found) : setTimeout(look, 20);
  };
  look();
});
const { contents } = app.serviceManager;

/** @type {any} The notebook in front, as JupyterLab's panel. */
let panel;
const title = document.querySelector("meta[name=course-title]")?.getAttribute("content");
const back = make("a", { href: SITE.href }, title || "Book");
const where = make("p", { class: "ct-where" }, KEPT);
const notice = make("p", { class: "ct-notice", role: "status" });
const chooser = make("input", { type: "file", hidden: "" });
const run = action(RUN, runAll);
const hand = action(HAND_IN, handIn);
const afresh = action("Start afresh", startAfresh);
const open = action("Open a file", async () => chooser.click());
const toError = action("Go to the error", () => panel.content.scrollToCell(errorCell(), "center"));
hand.classList.add("ct-main");
toError.classList.add("ct-error");

/**
 * @param {string} words
 * @param {() => Promise<unknown>} act
 */
function action(words, act) {
  return button(words, () => act().catch(complain));
}

/** @param {unknown} error */
function complain(error) {
  notice.textContent = wordsOf(error);
}

async function runAll() {
  if (run.textContent !== RUN) return;
  run.textContent = "Starting Python…";
  try {
    await runInTurn(panel, () => run.replaceChildren("Running…"));
  } finally {
    run.textContent = RUN;
  }
}

function errorCell() {
  return panel && firstError(panel.content);
}

function offerError() {
  toError.hidden = !errorCell();
}

/** @param {string} path */
function isChapter(path) {
  return path.startsWith("chapters/");
}

async function handIn() {
  download(panel.model.toJSON(), panel.context.path);
  await saveAll();
}

async function startAfresh() {
  const { path } = panel.context;
  const notebook = await published(path);
  const warning = panel.model.getMetadata("course_tools")
    ? ""
    : " Its problems may differ from this file's, which did not come from the book.";
  const question = `Start again from the book's ${path}?${warning} Your work so far will be kept.`;
  if (notebook && confirm(question)) await replace(contents, path, notebook);
}

async function openChosen() {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (!file) return;
  const { path, notebook } = await read(file);
  await replace(contents, path, notebook);
}

/** @param {boolean} saved */
function report(saved) {
  where.textContent = saved ? KEPT : NOT_KEPT;
  where.classList.toggle("ct-notice", !saved);
}

function makeRoom() {
  if (innerWidth < ROOM_FOR_FILES) app.shell.collapseLeft();
}

/** Turn the bar to whatever is now in front. */
async function follow() {
  const widget = app.shell.currentWidget;
  panel = undefined;
  run.disabled = hand.disabled = afresh.disabled = toError.hidden = true;
  if (!widget?.context) return;
  await widget.context.ready;
  keepSaved(widget.context, report);
  if (widget !== app.shell.currentWidget) return;
  const { path } = widget.context;
  history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
  widget.context.pathChanged.connect(follow);
  if (!widget.sessionContext) return;
  panel = widget;
  makeRoom();
  run.disabled = hand.disabled = false;
  hand.textContent = isChapter(path) ? "Download" : HAND_IN;
  widget.model.contentChanged.connect(offerError);
  offerError();
  const current = (await published(path))?.metadata.course_tools;
  if (widget !== panel) return;
  const own = widget.model.getMetadata("course_tools");
  afresh.disabled = !current;
  back.href = new URL(current?.page ?? "", SITE).href;
  notice.textContent = own && current && own.edition !== current.edition ? CHANGED : "";
  const kept = asked.get("path") === path && asked.get("kept");
  if (kept) announceKept(kept);
}

/** @param {string} path */
function announceKept(path) {
  const link = make("a", { href: `?${new URLSearchParams({ path })}` }, path);
  notice.append(" Your earlier work is kept as ", link, ".");
}

chooser.addEventListener("change", () => openChosen().catch(complain));
const controls = [back, run, hand, open, afresh, toError, chooser];
const buttons = make("div", { class: "ct-buttons" }, ...controls, where);
const bar = make("header", { class: "ct-bar" }, buttons, notice);
document.body.prepend(bar);
new ResizeObserver(() => app.shell.fit()).observe(bar);
followTheStudent(contents);
keepWhatIsOverwritten(contents, announceKept);
// This asks the browser not to clear the work when it runs short of room.
navigator.storage?.persist?.().catch(() => {});
// JupyterLite shows the list of files just after it opens a notebook.
app.commands.commandExecuted.connect((/** @type {unknown} */ _, /** @type {any} */ command) => {
  if (command.id === "docmanager:show-in-file-browser") command.result.then(makeRoom);
});
app.shell.currentChanged.connect(() => follow().catch(complain));
follow().catch(complain);
