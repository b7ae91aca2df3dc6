// An assignment's page: a view of the student's notebook, and the way to hand that in.

import { all, button, make, one, wordsOf } from "../dom.js";
import { datedPath, download, readNotebook } from "../notebook.js";
import { call, prepareOnFocus } from "../python.js";
import { answersIn, write } from "./answers.js";
import { HomeworkCard } from "./problem.js";
import { carriedOver, isSameAssignment } from "./versions.js";
import { Work } from "./work.js";
import { Written } from "./written.js";

/** @param {string} selector */
const find = (selector) => one(document, selector, HTMLElement);
/** @param {string} action @param {() => void} pressed */
const onPress = (action, pressed) =>
  find(`[data-action=${action}]`).addEventListener("click", pressed);

const work = new Work(JSON.parse(find("#ct-notebook").textContent ?? ""));
const setting = find("#ct-setting").textContent ?? "";
const isSealed = document.body.hasAttribute("data-sealed");
const [idForm] = all(document, "form.ct-id", HTMLFormElement);
const cards = all(document, "form[data-problem]", HTMLFormElement).map(
  (form) => new HomeworkCard(form, work, setting, summarise),
);
const written = all(document, ".ct-written", HTMLElement).map((root) => new Written(root, work));
const notice = find(".ct-notice");
/** @type {string | undefined} */
let student;

/** @param {string} selector @param {string} words */
function say(selector, words) {
  // A screen reader would repeat words that are only put back.
  if (find(selector).textContent !== words) find(selector).textContent = words;
}

/** @param {number[]} marks */
function sum(marks) {
  return Number((marks.reduce((a, b) => a + b, 0) + 1e-9).toFixed(2));
}

function total() {
  const marked = cards.filter((card) => card.answers);
  if (!marked.length || !work.fits()) return "";
  if (marked.some((card) => !card.marks && card.gaps() !== "is blank")) {
    return marked.some((card) => card.failure) ? "Not checked" : "Checking…";
  }
  if (!isSealed) {
    return `${sum(marked.map((card) => card.marks?.score ?? 0))} of ${sum(marked.map((card) => card.points))} marks`;
  }
  const verdicts = marked.flatMap((card) => card.marks?.parts ?? []);
  const readable = verdicts.filter(({ status }) => ["readable", "short"].includes(status));
  return `${readable.length} of ${marked.flatMap((card) => card.parts()).length} answered`;
}

/** @param {HTMLElement} question */
function gapsIn(question) {
  const card = cards.find(({ form }) => form === question);
  if (card) return card.gaps();
  if (question === idForm) return student ? "" : "is blank";
  return work.isUntouched(question.dataset.cell ?? "") ? "is blank" : "";
}

function summarise() {
  say(".ct-total", total());
  const questions = work.fits() ? all(document, "[data-cell]", HTMLElement) : [];
  const gaps = questions.flatMap((question) => {
    const words = gapsIn(question);
    const link = make("a", { href: `#${question.id}` }, question.dataset.title ?? "");
    return words
      ? [
          make(
            "li",
            {},
            link,
            `${words.startsWith("part") ? ":" : ""} ${words.replace(/\.$/, "")}.`,
          ),
        ]
      : [];
  });
  const list = make("ul", {}, ...gaps);
  const report = make(
    "div",
    {},
    ...(gaps.length ? [make("p", {}, "Before you hand in:"), list] : []),
  );
  if (questions.length && !gaps.length)
    report.append(make("p", {}, "✓ Every question has an answer that can be read."));
  if (report.innerHTML !== find(".ct-gaps").innerHTML)
    find(".ct-gaps").replaceChildren(...report.childNodes);
}

function followId() {
  const [answer] = answersIn(work, idForm.dataset.cell ?? "", ["student_id"]) ?? [[]];
  const field = one(idForm, "input", HTMLInputElement);
  field.disabled = Array.isArray(answer);
  if (field.disabled)
    say(
      ".ct-id .ct-status",
      "Your notebook sets your id with code. Change it there to a plain id in quotes.",
    );
  const id = typeof answer === "string" ? answer.trim() : "";
  if (id === student) return;
  if (student)
    say(
      ".ct-id .ct-status",
      "A new id brings new numbers. Your entries are kept, so work them again.",
    );
  field.value = student = id;
  for (const card of cards) card.pose(id);
}

function follow() {
  const fits = work.fits();
  find(".ct-revised").hidden = fits;
  find(".ct-work").hidden = !fits;
  find(".ct-work").removeAttribute("disabled");
  find(".ct-unsaved").hidden = !work.isFailing;
  say(".ct-saved", work.isFailing ? "Not saved" : work.isSaved() ? "Saved" : "Saving…");
  if (fits && idForm) followId();
  for (const question of fits ? [...cards, ...written] : []) question.follow();
  summarise();
}

/** @param {File} file */
async function openFile(file) {
  const notebook = await readNotebook(file);
  if (!isSameAssignment(notebook, work.published)) {
    throw new Error(`${file.name} is not this assignment. Nothing has been changed.`);
  }
  work.replace(notebook);
  say("#hand-in .ct-status", `${file.name} is open.`);
}

work.addEventListener("change", follow);
work.addEventListener("replace", (event) => {
  const earlier = /** @type {CustomEvent} */ (event).detail;
  const fetchIt = button("Download the earlier work", () =>
    download(earlier, datedPath(work.path)),
  );
  notice.replaceChildren(
    ...(earlier ? ["Your earlier work is kept in the notebook’s list of files. ", fetchIt] : []),
  );
});
// This asks the browser not to clear the work when it runs short of room.
addEventListener("input", () => navigator.storage?.persist?.().catch(() => {}), { once: true });
onPress("download", () => {
  const name = download(work.notebook, work.path);
  say("#hand-in .ct-status", `Downloaded ${name}. Hand that file in where your instructor asks.`);
});
onPress("carry", () => work.replace(carriedOver(work.notebook, work.published)));
const chooser = one(find("#hand-in"), "[type=file]", HTMLInputElement);
onPress("open", () => chooser.click());
chooser.addEventListener("change", () => {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (file) openFile(file).catch((error) => say("#hand-in .ct-status", wordsOf(error)));
});
for (const event of idForm ? ["submit", "change"] : []) {
  idForm.addEventListener(event, (event) => {
    event.preventDefault();
    const id = one(idForm, "input", HTMLInputElement).value.trim();
    if (id !== student) write(work, idForm.dataset.cell ?? "", "student_id", id);
  });
}
// The notebook must find every answer so far.
for (const link of all(document, "a.ct-to-notebook", HTMLAnchorElement)) {
  link.addEventListener("click", (event) => {
    if (work.isSaved() || work.isFailing) return;
    event.preventDefault();
    work.turn.then(() => location.assign(link.href));
  });
}
if (cards.length) {
  const first = () => ({ setting, student: student ?? "", number: cards[0].number });
  // No problem of a student's own can be shown without Python, so it loads while they type their id.
  if (idForm) call("homework.pose", first()).catch(() => {});
  else prepareOnFocus(find(".ct-work"), "homework.pose", first);
}
work.sync();
