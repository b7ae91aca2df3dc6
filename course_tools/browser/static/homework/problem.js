// A homework problem on a card. What is marked is always what the notebook holds.

import { Card } from "../card.js";
import { all, button, make, one, wordsOf } from "../dom.js";
import * as fields from "../fields.js";
import { sourceOf } from "../notebook.js";
import { call } from "../python.js";
import { answersIn, areSetElsewhere, write } from "./answers.js";

/** @typedef {import("../card.js").Marks} Marks */

/** @type {Record<string, string>} */
const GAPS = {
  blank: "is blank",
  unreadable: "cannot be read",
  short: "needs three decimal places, if you rounded it",
};
// Of quick keystrokes, only the last is marked.
const PAUSE_MS = 250;
const IN_NOTEBOOK = "You have answered this in the notebook, in a way that the page cannot show:";
const ELSEWHERE =
  "Another cell of your notebook also answers this problem, so the page leaves it alone.";

/** @param {unknown[]} values */
function areSame(...values) {
  return new Set(values.map((value) => JSON.stringify(value))).size === 1;
}

/**
 * An answer from the notebook as a part's fields would give it, if they can hold it.
 * @param {HTMLElement} part
 * @param {any} answer
 * @returns {fields.Answer}
 */
function asEntered(part, answer) {
  if (fields.isBlank(answer)) return null;
  if (!Array.isArray(answer)) return answer;
  if (part.dataset.kind === "line" && !answer.some(Array.isArray)) return answer.join(", ");
  return part.querySelector("[type=checkbox]") ? [...answer].sort() : answer;
}

export class HomeworkCard extends Card {
  /** The id for which the problem is shown. */
  student = "";
  /** @type {fields.Answer[] | undefined} Nothing, if the page cannot show the answers. */
  answers;
  /** @type {Marks | undefined} For those answers, once Python has given them. */
  marks;
  failure = "";
  /** What the card last took from the notebook. */
  shown = "";

  /**
   * @param {HTMLFormElement} form
   * @param {import("./work.js").Work} work
   * @param {string} setting
   * @param {() => void} changed
   */
  constructor(form, work, setting, changed) {
    super(form);
    this.work = work;
    this.setting = setting;
    this.changed = changed;
    this.number = Number(form.dataset.problem);
    this.cell = form.dataset.cell ?? "";
    this.points = Number(form.dataset.points);
    this.isProgram = !form.querySelector("button.ct-main");
    this.blanks = this.parts().map((part) => part.cloneNode(true));
    this.aside = one(form, ".ct-aside", HTMLElement);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.check();
    });
  }

  /**
   * @param {string} task
   * @param {object} more
   */
  ask(task, more = {}) {
    const { setting, student, number } = this;
    return call(`homework.${task}`, { setting, student, number, ...more });
  }

  /** @param {string} student */
  async pose(student) {
    this.student = student;
    this.failure = "";
    this.show(
      make(
        "p",
        { class: "ct-quiet" },
        student ? "Drawing your numbers…" : "Give your student id above to see this problem.",
      ),
    );
    if (!student) return;
    const drawn = make("div");
    try {
      drawn.innerHTML = await this.ask("pose");
    } catch (error) {
      drawn.append(
        make("p", { class: "ct-fault" }, wordsOf(error)),
        button("Try again", () => this.pose(student)),
      );
    }
    if (student === this.student) this.show(drawn);
  }

  /** @param {HTMLElement} content */
  show(content) {
    this.problem.replaceChildren(content);
    this.status.replaceChildren();
    this.blanks = this.parts().map((part) => part.cloneNode(true));
    this.shown = "";
    this.follow();
    this.changed();
  }

  variables() {
    return this.parts().map((part) => `${part.dataset.part}_${this.number}`);
  }

  /** @param {HTMLElement} [part] */
  keep(part) {
    if (!part) return;
    const answer = fields.entered(part);
    write(
      this.work,
      this.cell,
      `${part.dataset.part}_${this.number}`,
      fields.isBlank(answer) ? null : answer,
    );
  }

  /** Show what the notebook holds, and have it marked. */
  follow() {
    const answers = this.parts().length
      ? answersIn(this.work, this.cell, this.variables())
      : undefined;
    const state = JSON.stringify(answers ?? sourceOf(this.work.cell(this.cell)));
    if (state === this.shown) return;
    this.shown = state;
    const fit = this.parts().map((part, k) => this.fill(part, k, answers?.[k] ?? null));
    this.answers = fit.every(Boolean) ? answers : undefined;
    this.marks = undefined;
    const isLocked = this.parts().length > 0 && !this.answers;
    this.form.classList.toggle("ct-locked", isLocked);
    this.aside.replaceChildren(...(isLocked ? this.whyLocked() : []));
    clearTimeout(this.pause);
    if (this.answers?.some((x) => !fields.isBlank(x)))
      this.pause = setTimeout(() => this.mark(), PAUSE_MS);
  }

  /**
   * Put an answer in a part's fields, and say whether they hold the whole of it.
   * @param {HTMLElement} part
   * @param {number} position
   * @param {fields.Answer} answer
   */
  fill(part, position, answer) {
    const wanted = asEntered(part, answer);
    const holds = () => areSame(asEntered(part, fields.entered(part)), wanted);
    if (holds()) return true;
    const blank = one(
      /** @type {HTMLElement} */ (this.blanks[position].cloneNode(true)),
      ".ct-fields",
      HTMLElement,
    );
    one(part, ".ct-fields", HTMLElement).replaceWith(blank);
    this.outdate(part);
    try {
      fields.fill(part, wanted);
    } catch {
      // The answer has a shape for which there are no fields.
    }
    // A box that shows its 0 can be typed into without deleting that first.
    const zeros = all(part, "[placeholder='0']", HTMLInputElement);
    if (zeros.some((box) => box.value !== "0"))
      for (const box of zeros) box.value = box.value.replace(/^0$/, "");
    return holds();
  }

  whyLocked() {
    if (areSetElsewhere(this.work, this.cell, this.variables())) return [make("p", {}, ELSEWHERE)];
    const code = make("pre", {}, sourceOf(this.work.cell(this.cell)).trim());
    if (this.work.isUntouched(this.cell)) return [make("p", {}, "Answer this in the notebook.")];
    return [
      make("p", {}, IN_NOTEBOOK),
      code,
      button("Answer it here instead", () => this.restart()),
    ];
  }

  restart() {
    this.work.clear([this.cell]);
    this.status.replaceChildren("What you had written is under “Earlier copies”, at the end.");
    this.problem.focus();
  }

  /** The marks for the answers as they are now. They are kept unless those change meanwhile. */
  async mark() {
    const { answers } = this;
    this.failure = "";
    try {
      /** @type {Marks} */
      const marks = this.marks ?? (await this.ask("mark", { answers: this.named(answers ?? []) }));
      if (answers === this.answers) this.marks = marks;
      return marks;
    } catch (error) {
      this.failure = wordsOf(error);
    } finally {
      this.changed();
    }
  }

  async check() {
    if (!this.answers) return;
    const [entered, drawn] = [this.entered(), this.problem.firstChild];
    this.wait("Checking…");
    const marks = await this.mark();
    if (drawn !== this.problem.firstChild) return;
    if (marks) this.showMarks(marks, entered, marks.solved ? " Well done." : "");
    else this.status.replaceChildren(this.failure);
  }

  isBlank() {
    if (this.answers) return this.answers.every(fields.isBlank);
    return (
      this.work.isUntouched(this.cell) && !areSetElsewhere(this.work, this.cell, this.variables())
    );
  }

  /** What the student should know of this problem before they hand in, as the end of a sentence. */
  gaps() {
    if (this.isBlank()) return " is blank.";
    if (!this.isProgram && !this.parts().length) return " is not shown yet.";
    if (!this.answers) return " is answered in the notebook, so check it there.";
    if (!this.marks)
      return this.failure ? ` is saved, but not checked. ${this.failure}` : " is being checked.";
    const troubled = this.marks.parts.filter(({ status }) => status in GAPS);
    const words = troubled.map(({ label, status }) => `${label.toLowerCase()} ${GAPS[status]}`);
    return words.length ? `: ${words.join("; ")}.` : "";
  }
}
