// An assignment's page: a view of the student's notebook, and the way to hand that in.

import { all, find, say } from "../dom.js";
import { call, prepareOnFocus } from "../python.js";
import { offerFiles } from "./files.js";
import { HomeworkCard } from "./problem.js";
import { StudentId } from "./student-id.js";
import { showGaps, total } from "./summary.js";
import { Work } from "./work.js";
import { Written } from "./written.js";

const work = new Work(JSON.parse(find("#ct-notebook").textContent ?? ""));
const setting = find("#ct-setting").textContent ?? "";
const cards = all(document, "form[data-problem]", HTMLFormElement).map(
  (form) => new HomeworkCard(form, work, setting, summarise),
);
const ids = all(document, ".ct-id", HTMLFormElement).map(
  (form) => new StudentId(form, work, cards),
);
const written = all(document, ".ct-written", HTMLElement).map((root) => new Written(root, work));

function summarise() {
  say(find(".ct-total"), work.fits() ? total(cards) : "");
  showGaps(work, cards);
}

work.addEventListener("change", () => {
  const fits = work.fits();
  find(".ct-revised").hidden = fits;
  find(".ct-work").hidden = !fits;
  find(".ct-work").removeAttribute("disabled");
  find(".ct-unsaved").hidden = !work.isFailing;
  say(find(".ct-saved"), work.isFailing ? "Not saved" : work.isSaved() ? "Saved" : "Saving…");
  for (const question of fits ? [...ids, ...cards, ...written] : []) question.follow();
  summarise();
});
offerFiles(work);
// This asks the browser not to clear the work when it runs short of room.
addEventListener("input", () => navigator.storage?.persist?.().catch(() => {}), { once: true });
// The next page must find every answer so far.
for (const link of all(document, "a:not([href^='#'], [download])", HTMLAnchorElement)) {
  link.addEventListener("click", (event) => {
    if (work.isSaved() || work.isFailing) return;
    event.preventDefault();
    work.turn.then(() => location.assign(link.href));
  });
}
if (cards.length) {
  const first = () => ({ setting, student: "", number: cards[0].number });
  // A student's own numbers need Python, so it loads while they type their id.
  if (ids.length) call("homework.pose", first()).catch(() => {});
  else prepareOnFocus(find(".ct-work"), "homework.pose", first);
}
work.sync();
