// Answers as lines of Python, `rose_1 = ["7/12", "5/12"]`. Only data is read, or written.

/** @typedef {import("../fields.js").Answer} Answer */

const NUMBER = String.raw`(?:\d{0,15}\.\d{1,20}|0|[1-9]\d{0,14})`;
const TOKEN = new RegExp(
  [
    String.raw`(?<space>[ \t]+|\r(?=\n)|#[^\r\n]*)`,
    String.raw`(?<number>(?:- *)?${NUMBER}(?: */ *[1-9]\d{0,14})?)(?![\w./])`,
    String.raw`(?<text>"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-fA-F]{4})*"|'[^'\\\p{Cc}]*')`,
    String.raw`(?<name>[\p{L}_][\p{L}\d_]*)`,
    String.raw`\.\.\.|[=,[\]()\n]`,
  ].join("|"),
  "yu",
);
const CLOSING = new Map([
  ["[", "]"],
  ["(", ")"],
]);
const DEEPEST = 2;

/** @typedef {{ text: string, kind: string, start: number, end: number }} Token */
/** @typedef {{ answer: Answer, start: number, end: number }} Line Where its value is written. */

class NotData extends Error {}

/** @param {string} source */
function tokensOf(source) {
  /** @type {Token[]} */
  const tokens = [];
  for (let start = 0, depth = 0; start < source.length; start = TOKEN.lastIndex) {
    TOKEN.lastIndex = start;
    const found = TOKEN.exec(source);
    if (!found) throw new NotData();
    const [text] = found;
    const kind = Object.entries(found.groups ?? {}).find(([, x]) => x !== undefined)?.[0] ?? text;
    depth += Number(CLOSING.has(kind)) - Number("])".includes(kind));
    if (kind === "space" || (kind === "\n" && depth)) continue;
    tokens.push({ text, kind, start, end: TOKEN.lastIndex });
  }
  return tokens;
}

/**
 * Take one value from the front of the tokens.
 * @param {Token[]} tokens
 * @param {number} depth
 * @returns {{ answer: any, end: number }}
 */
function value(tokens, depth = 0) {
  const { kind = "", text = "", end = 0 } = tokens.shift() ?? {};
  if (kind === "...") return { answer: depth ? "" : null, end };
  if (kind === "number") return { answer: text.replaceAll(" ", ""), end };
  if (kind === "text")
    return { answer: text[0] === '"' ? JSON.parse(text) : text.slice(1, -1), end };
  if (!CLOSING.has(kind) || depth === DEEPEST) throw new NotData();
  const answer = [];
  let hasComma = false;
  while (tokens[0]?.kind !== CLOSING.get(kind)) {
    if (answer.length && !hasComma) throw new NotData();
    answer.push(value(tokens, depth + 1).answer);
    hasComma = tokens[0]?.kind === "," && Boolean(tokens.shift());
  }
  // Round brackets about one thing make no list.
  const isOne = kind === "(" && answer.length === 1 && !hasComma;
  return { answer: isOne ? answer[0] : answer, end: tokens.shift()?.end ?? 0 };
}

/**
 * Each variable's line, or nothing if the cell has anything but comments and data.
 * @param {string} source
 * @returns {Map<string, Line> | undefined}
 */
export function linesOf(source) {
  const lines = new Map();
  try {
    const tokens = tokensOf(source);
    for (let name; (name = tokens.shift());) {
      if (name.kind === "\n") continue;
      const isIndented = name.start > 0 && source[name.start - 1] !== "\n";
      const isNew = name.kind === "name" && !lines.has(name.text);
      if (isIndented || !isNew || tokens.shift()?.kind !== "=") return undefined;
      lines.set(name.text, { start: tokens[0]?.start, ...value(tokens) });
      if (tokens.length && tokens[0].kind !== "\n") return undefined;
    }
  } catch (error) {
    if (error instanceof NotData) return undefined;
    throw error;
  }
  return lines;
}

/**
 * Whatever is typed goes between quotes, unless it is a whole number.
 * @param {Answer} answer
 * @returns {string}
 */
function literal(answer) {
  if (answer === null) return "...";
  if (Array.isArray(answer)) return `[${answer.map(literal).join(", ")}]`;
  if (/^(0|-?[1-9]\d{0,14})$/.test(answer)) return answer;
  // Some tools take these for the end of a line.
  const escaped = (/** @type {string} */ x) =>
    `\\u${x.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(answer).replace(/[\p{Cc}\u2028\u2029]/gu, escaped);
}

/**
 * The cell with one answer changed. A cell that has more than data in it is left as it is.
 * @param {string} source
 * @param {string} variable
 * @param {Answer} answer
 */
export function withAnswer(source, variable, answer) {
  const line = linesOf(source)?.get(variable);
  return line ? source.slice(0, line.start) + literal(answer) + source.slice(line.end) : source;
}

/**
 * Whether some code seems to give this variable a value.
 * @param {string} source
 * @param {string} variable
 */
export function sets(source, variable) {
  // Neither a string, a comment nor a call's arguments can.
  let code = source.replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, "");
  for (let before = ""; before !== code;)
    [before, code] = [code, code.replace(/\b\([^()]*\)/g, "")];
  return new RegExp(String.raw`\b${variable}\b[^=:;<>!\n]*=(?!=)`).test(code);
}
