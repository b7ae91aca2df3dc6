// A written answer's mathematics, drawn as the marker will see it. All else in it stays text.

import { make } from "../dom.js";

// As on the marker's page, "$5 or $10" is money.
const FORMULA = /(\$\$[^$]+\$\$|(?<![\d\\])\$[^$\n]+\$(?!\d))/;

/** @type {Promise<any> | undefined} */
let mathJax;
/** @type {WeakMap<HTMLElement, string>} */
const latest = new WeakMap();

function load() {
  // Without its other packages, TeX can load and style nothing.
  const settings = {
    tex: { packages: ["base", "ams", "noundefined"] },
    startup: { typeset: false },
  };
  Reflect.set(window, "MathJax", settings);
  const script = make("script", {
    src: new URL("../../mathjax/tex-chtml.js", import.meta.url).href,
  });
  document.head.append(script);
  return new Promise((resolve, reject) => {
    script.onload = () => Reflect.get(window, "MathJax").startup.promise.then(resolve, reject);
    script.onerror = reject;
  }).then(() => Reflect.get(window, "MathJax"));
}

/**
 * @param {string} formula With its dollars.
 * @param {any} converter
 */
function drawn(formula, converter) {
  const markup = converter.tex2mml(formula.replace(/^\$+|\$+$/g, ""), {
    display: formula[1] === "$",
  });
  const math = new DOMParser().parseFromString(markup, "text/xml").documentElement;
  for (const element of math.querySelectorAll("[href], [style]")) {
    for (const name of ["href", "style"]) element.removeAttribute(name);
  }
  return math;
}

/**
 * @param {string} words
 * @param {HTMLElement} place It is hidden while there is no mathematics.
 */
export async function preview(words, place) {
  const pieces = words.split(FORMULA);
  latest.set(place, words);
  /** @type {(Node | string)[]} */
  let shown = [];
  if (pieces.length > 1) {
    try {
      const converter = await (mathJax ??= load());
      shown = pieces.map((piece, k) => (k % 2 ? drawn(piece, converter) : piece));
    } catch {
      mathJax = Reflect.get(window, "MathJax")?.tex2mml ? mathJax : undefined;
      shown = ["The preview cannot be drawn. That does not change your answer."];
    }
  }
  if (latest.get(place) !== words) return;
  place.replaceChildren(...shown);
  place.hidden = !shown.length;
}
