// A written answer: a text box, a preview of its mathematics, and photos of working on paper.

import { button, make, one, wordsOf } from "../dom.js";
import { sourceOf, UNWRITTEN } from "../notebook.js";
import { preview } from "./mathematics.js";

/** @typedef {import("../notebook.js").Cell} Cell */

// Enough to read a page of handwriting, and small enough for any LMS to take several.
const LONGEST_SIDE = 1800;
const PHOTOS = /(\n\n!\[[^\]\n]*\]\(attachment:[^)\n]+\))*$/;

/**
 * A cell's words, and the lines at its end that show its photos.
 * @param {Cell} cell
 */
function split(cell) {
  const source = sourceOf(cell).replace(/\r\n?/g, "\n");
  const { index } = /** @type {RegExpExecArray} */ (PHOTOS.exec(source));
  const words = source.slice(0, index);
  return { words: words === UNWRITTEN ? "" : words, photos: source.slice(index) };
}

/**
 * @param {Cell} cell
 * @param {(parts: ReturnType<typeof split>) => { words: string, photos: string }} change
 */
function rewrite(cell, change) {
  const { words, photos } = change(split(cell));
  cell.source = words + photos || UNWRITTEN;
}

/**
 * A picture as a JPEG in base 64, upright, and without the place where it was taken.
 * @param {File} file
 */
async function shrunk(file) {
  const image = make("img", { src: URL.createObjectURL(file) });
  try {
    await image.decode();
  } catch {
    throw new Error(`${file.name} cannot be read as a picture. Choose a JPEG or a PNG.`);
  }
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = make("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // A JPEG would make a clear background black.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return canvas.toDataURL("image/jpeg", 0.8).split(",")[1];
}

export class Written {
  /** The words as they were before the latest keystroke. */
  words = "";
  photos = "";

  /**
   * @param {HTMLElement} root
   * @param {import("./work.js").Work} work
   */
  constructor(root, work) {
    this.work = work;
    this.cell = root.dataset.cell ?? "";
    this.box = one(root, "textarea", HTMLTextAreaElement);
    this.preview = one(root, ".ct-preview", HTMLElement);
    this.gallery = one(root, ".ct-photos", HTMLElement);
    this.status = one(root, ".ct-status", HTMLElement);
    this.adder = one(root, "[data-action=photo]", HTMLButtonElement);
    const chooser = one(root, "[type=file]", HTMLInputElement);
    this.box.addEventListener("input", () => this.typed());
    this.adder.addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", async () => {
      const files = [...(chooser.files ?? [])];
      chooser.value = "";
      this.status.replaceChildren();
      for (const file of files)
        await this.add(file).catch((x) => this.status.append(`${wordsOf(x)} `));
    });
  }

  /** @param {(cell: Cell) => void} change */
  edit(change) {
    this.work.edit((notebook) => change(this.work.cell(this.cell, notebook)));
  }

  typed() {
    const [before, after] = [this.words, this.box.value];
    /** If another tab has written here meanwhile, its words stay. @param {string} now */
    const merged = (now) =>
      now === before || (before && now.includes(before))
        ? now.replace(before, () => after)
        : `${now}\n\n${after}`;
    this.edit((cell) => rewrite(cell, ({ words, photos }) => ({ words: merged(words), photos })));
  }

  /** @param {File} file */
  async add(file) {
    const [name, data] = [
      `photo-${Math.random().toString(16).slice(2, 10)}.jpg`,
      await shrunk(file),
    ];
    this.edit((cell) => {
      cell.attachments = { ...cell.attachments, [name]: { "image/jpeg": data } };
      rewrite(cell, ({ words, photos }) => ({
        words,
        photos: `${photos}\n\n![My working](attachment:${name})`,
      }));
    });
  }

  /** @param {string} name */
  remove(name) {
    if (!confirm("Remove this photo from your answer?")) return;
    /** @param {string} line @param {string} shown */
    const unless = (line, shown) => (shown === name ? "" : line);
    this.edit((cell) => {
      delete cell.attachments?.[name];
      cell.source =
        sourceOf(cell).replace(/(?:\n\n)?!\[[^\]\n]*\]\(attachment:([^)\n]+)\)/g, unless) ||
        UNWRITTEN;
    });
    this.adder.focus();
  }

  /** Show what the notebook holds. */
  follow() {
    const cell = this.work.cell(this.cell);
    const { words } = split(cell);
    if (words !== this.box.value) this.box.value = words;
    if (words !== this.words) preview(words, this.preview);
    this.words = words;
    const photos = Object.entries(cell.attachments ?? {});
    const names = JSON.stringify(photos.map(([name]) => name));
    if (names === this.photos) return;
    this.photos = names;
    this.gallery.replaceChildren(
      ...photos.map(([name, bundle], k) => {
        const [[kind, data] = []] = Object.entries(bundle ?? {});
        const image = make("img", {
          src: `data:${kind};base64,${[data].flat().join("")}`,
          alt: `Your photo ${k + 1}`,
        });
        return make(
          "figure",
          {},
          image,
          button(`Remove photo ${k + 1}`, () => this.remove(name)),
        );
      }),
    );
  }
}
