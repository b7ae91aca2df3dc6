// The student's id, on which their numbers depend.

import { one, say } from "../dom.js";
import { answersIn, write } from "./answers.js";

const SET_BY_CODE = "Your notebook sets your id with code. Change it there to an id in quotes.";
const NEW_NUMBERS =
  "This id has other numbers, so the problems start again. Your work with the last id is kept " +
  "under “Earlier copies”, at the end of the page.";

/**
 * An id as a roster has it: with the digits 0 to 9, and with nothing that cannot be seen.
 * @param {string} typed
 */
function plain(typed) {
  /** Unicode keeps each set of digits in order. @param {number} code @returns {number} */
  const place = (code) =>
    /\p{Nd}/u.test(String.fromCodePoint(code - 1)) ? place(code - 1) + 1 : 0;
  const visible = typed.normalize("NFKC").replace(/\p{Cf}/gu, "");
  return visible.replace(/\p{Nd}/gu, (x) => `${place(x.codePointAt(0) ?? 0) % 10}`).trim();
}

/**
 * As `normal_id` in exercises/student.py.
 * @param {string} id
 */
function normal(id) {
  return id
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/^0+(?=\d+$)/, "");
}

export class StudentId {
  /** @type {string | undefined} */
  id;

  /**
   * @param {HTMLFormElement} form
   * @param {import("./work.js").Work} work
   * @param {import("./problem.js").HomeworkCard[]} cards
   */
  constructor(form, work, cards) {
    this.work = work;
    this.cards = cards;
    this.cell = form.dataset.cell ?? "";
    this.field = one(form, "input", HTMLInputElement);
    this.status = one(form, ".ct-status", HTMLElement);
    form.addEventListener("change", () => this.take());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.take();
    });
  }

  /** Answers to one student's numbers are never left to be marked against another's. */
  take() {
    const [before, id] = [this.id ?? "", plain(this.field.value)];
    this.field.value = id || before;
    if (!id || id === before) return;
    const answered = this.cards.filter((x) => !x.isProgram && !this.work.isUntouched(x.cell));
    const startsAgain = answered.length > 0 && normal(id) !== normal(before);
    if (startsAgain) this.work.clear(answered.map((card) => card.cell));
    write(this.work, this.cell, "student_id", id);
    say(this.status, startsAgain ? NEW_NUMBERS : "");
  }

  follow() {
    const [answer] = answersIn(this.work, this.cell, ["student_id"]) ?? [[]];
    const id = typeof answer === "string" ? answer.trim() : "";
    this.field.disabled = Array.isArray(answer);
    if (id !== this.id || this.field.disabled)
      say(this.status, this.field.disabled ? SET_BY_CODE : "");
    if (id === this.id) return;
    this.field.value = this.id = id;
    for (const card of this.cards) card.pose(id);
  }
}
