// A chapter's practice. Python poses and marks the problems, and escapes the HTML that it sends.

import { Card } from "./card.js";
import { all, one, unseen, wordsOf } from "./dom.js";
import * as fields from "./fields.js";
import { call, prepareOnFocus } from "./python.js";
import * as saved from "./saved.js";
import * as storage from "./storage.js";

/**
 * @typedef {object} Work Where the reader has got to in a card.
 * @property {number} number
 * @property {string} html Kept so that it shows without Python. Problem 1's is in the page.
 * @property {string} digest Identifies the numbers for which the answers were entered.
 * @property {fields.Answer[]} answers
 * @property {number} hints
 */

/** @param {HTMLElement} root */
export function wake(root) {
  const cards = all(root, ".ct-card", HTMLFormElement).map((form) => new PracticeCard(form));
  function show() {
    const done = saved.done(cards.map((card) => card.family));
    one(root, ".ct-tally", HTMLElement).textContent =
      `You have done ${done} of these ${cards.length} kinds of problem.${storage.warning()}`;
    for (const card of cards) card.showCount();
  }
  storage.changes.addEventListener("change", show);
  show();
}

function savesData() {
  const { connection } = /** @type {{ connection?: { saveData: boolean } }} */ (navigator);
  return connection?.saveData || matchMedia("(prefers-reduced-data: reduce)").matches;
}

/** @param {Element} element */
function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

class PracticeCard extends Card {
  number = 1;
  html = "";
  prepared = false;
  /** Presses are handled in turn, so that each finds the problem that the last one left. */
  turn = Promise.resolve();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super(form);
    this.family = form.dataset.family ?? "";
    this.storedAs = `card.v1.${this.family}`;
    this.solution = one(form, ".ct-solution", HTMLElement);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // What is marked is how things stand now, whatever the reader does while Python loads.
      const [entered, helped] = [this.entered(), this.isIn("seen")];
      this.inTurn("Checking…", () => this.check(entered, helped));
    });
    this.button("solution").addEventListener("click", () => {
      if (this.solution.hasChildNodes()) this.showSolution(Boolean(this.solution.hidden));
      else this.inTurn("Working it out…", () => this.fetchSolution());
    });
    this.button("another").addEventListener("click", () => {
      // Safari does not focus a button that is pressed.
      this.button("another").focus();
      this.inTurn("Finding another…", () => this.another());
    });

    /** @type {Work | null} */
    const work = storage.read(this.storedAs);
    if (work?.html) this.pose(work.number, work.html);
    this.resume(work);

    prepareOnFocus(form, "practice.pose", () => this.which());
    const watcher = new IntersectionObserver((sightings) => {
      if (savesData() || !sightings.some((x) => x.isIntersecting)) return;
      watcher.disconnect();
      // A failure is reported when a press needs Python.
      this.prepare().catch(() => {});
    });
    watcher.observe(form);
  }

  /** @param {string} action */
  button(action) {
    return one(this.form, `[data-action=${action}]`, HTMLButtonElement);
  }

  which() {
    return { family: this.family, number: this.number };
  }

  digest() {
    return this.problem.querySelector("[data-digest]")?.getAttribute("data-digest") ?? "";
  }

  /** @param {saved.List} list */
  isIn(list) {
    return saved.numbers(list, this.family).includes(this.number);
  }

  /** @returns {Work} */
  work() {
    return {
      number: this.number,
      html: this.html,
      digest: this.digest(),
      answers: this.parts().map(fields.read),
      hints: all(this.problem, ".ct-hint:not([hidden])", HTMLElement).length,
    };
  }

  keep() {
    storage.write(this.storedAs, this.work());
  }

  /** @param {Work | null} work */
  resume(work) {
    if (work?.digest !== this.digest()) return;
    this.parts().forEach((part, k) => fields.fill(part, work.answers[k] ?? null));
    all(this.problem, ".ct-hint", HTMLElement).forEach((hint, k) => (hint.hidden = k >= work.hints));
  }

  /**
   * @param {number} number
   * @param {string} html
   */
  pose(number, html) {
    this.number = number;
    this.problem.innerHTML = this.html = html;
    this.solution.replaceChildren();
    this.showSolution(false);
  }

  /** Have Python build the problem, and replace a kept copy if the book has been revised since. */
  async prepare() {
    if (this.prepared) return;
    const html = await call("practice.pose", this.which());
    this.prepared = true;
    if (!this.html || html === this.html) return;
    const work = this.work();
    this.pose(this.number, html);
    this.resume(work);
    this.keep();
    if (work.digest !== this.digest()) this.status.replaceChildren("This problem has been revised.");
  }

  /**
   * @param {string} waiting
   * @param {() => Promise<void>} task
   */
  inTurn(waiting, task) {
    const [number, digest] = [this.number, this.digest()];
    this.wait(waiting);
    this.turn = this.turn
      .then(() => this.prepare())
      .then(() => (number === this.number && digest === this.digest() ? task() : undefined))
      .catch((error) => this.status.replaceChildren(wordsOf(error)));
  }

  showCount() {
    const count = saved.numbers("solved", this.family).length;
    one(this.form, ".ct-count", HTMLElement).textContent = count ? `✓ ${count} solved` : "";
  }

  /**
   * @param {fields.Answer[]} entered
   * @param {boolean} helped Whether the reader had seen the solution.
   */
  async check(entered, helped) {
    const marks = await call("practice.mark", { ...this.which(), answers: this.named(entered) });
    const counts = !helped || this.isIn("solved");
    const praise = counts ? " Well done." : " You saw the solution, so try another to make it count.";
    this.showMarks(marks, entered, marks.solved ? praise : "");
    if (marks.solved && counts) saved.record("solved", this.family, this.number);
  }

  async fetchSolution() {
    this.solution.innerHTML = await call("practice.solution", this.which());
    // Marks that were asked for first, and have just arrived, stay.
    this.status.querySelector(".ct-waiting")?.remove();
    this.showSolution(true);
  }

  /** @param {boolean} shown */
  showSolution(shown) {
    this.solution.hidden = !shown;
    this.button("solution").setAttribute("aria-expanded", `${shown}`);
    if (shown) saved.record("seen", this.family, this.number);
  }

  async another() {
    // A problem whose solution has been seen could not count, so it is passed over too.
    const solved = [...saved.numbers("solved", this.family), ...saved.numbers("seen", this.family)];
    const { number, html } = await call("practice.another", { ...this.which(), solved });
    // A reader who has moved on while Python loaded is not pulled back.
    const isWaiting = this.form.contains(document.activeElement) && isOnScreen(this.form);
    this.pose(number, html);
    this.keep();
    this.status.replaceChildren(unseen("Here is a new problem."));
    if (!isWaiting) return;
    this.problem.focus({ preventScroll: true });
    one(this.form, ".ct-title", HTMLElement).scrollIntoView({ block: "nearest" });
  }
}
