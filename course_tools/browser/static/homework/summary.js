// How the work stands: its total, and what is still blank or unreadable.

import { all, find, make } from "../dom.js";

/** @typedef {import("./problem.js").HomeworkCard} HomeworkCard */

/** @param {number[]} marks */
function sum(marks) {
  return Number((marks.reduce((a, b) => a + b, 0) + 1e-9).toFixed(2));
}

/** @param {HomeworkCard[]} cards */
export function total(cards) {
  const counted = cards.filter((card) => card.answers);
  if (!counted.length) return "";
  if (counted.some((card) => !card.marks && !card.isBlank())) {
    return counted.some((card) => card.failure) ? "Not checked" : "Checking…";
  }
  if (document.body.hasAttribute("data-sealed")) {
    const verdicts = counted.flatMap((card) => card.marks?.parts ?? []);
    const readable = verdicts.filter(({ status }) => ["readable", "short"].includes(status));
    return `${readable.length} of ${counted.flatMap((card) => card.parts()).length} answered`;
  }
  const earned = sum(counted.map((card) => card.marks?.score ?? 0));
  return `${earned} of ${sum(counted.map((card) => card.points))} marks`;
}

/**
 * @param {import("./work.js").Work} work
 * @param {HomeworkCard[]} cards
 */
export function showGaps(work, cards) {
  const [list, report] = [make("ul"), make("div")];
  for (const question of all(document, "[data-cell]", HTMLElement)) {
    const { cell = "", title = "" } = question.dataset;
    const card = cards.find(({ form }) => form === question);
    const words = card ? card.gaps() : work.isUntouched(cell) ? " is blank." : "";
    if (words) list.append(make("li", {}, make("a", { href: `#${question.id}` }, title), words));
  }
  if (list.hasChildNodes()) report.append(make("p", {}, "Before you hand in:"), list);
  else report.append(make("p", {}, "✓ Every question has an answer that can be read."));
  if (!work.fits()) report.replaceChildren();
  // A link that is put back would lose the keyboard's focus.
  const shown = find(".ct-gaps");
  if (report.innerHTML !== shown.innerHTML) shown.replaceChildren(...report.childNodes);
}
