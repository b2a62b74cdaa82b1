import { el, setAttribute } from "./dom.js";

const FILES = [..."abcdefgh"];
const RANKS = [..."87654321"];
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export const sideOf = (piece) => (piece < "a" ? "white" : "black");
export const pieceName = (piece) => `${sideOf(piece)} ${NAMES[piece.toLowerCase()]}`;
export const picture = (piece, alt = "") =>
  el("img", { src: `/pieces/${sideOf(piece)[0]}${piece.toUpperCase()}.svg`, alt, draggable: "false" });

export function piecesOf(fen) {
  const cells = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (count) => " ".repeat(count));
  return Object.fromEntries([...cells].map((piece, at) => [FILES[at % 8] + RANKS[at >> 3], piece]).filter(([, piece]) => piece !== " "));
}

/** The LEDs run dim to save current, and a screen needs more to look as bright. */
function glow(colour) {
  const peak = Math.max(...colour);
  const [red, green, blue] = colour.map((level) => Math.round(255 * (level / peak) ** 0.6));
  return `rgb(${red} ${green} ${blue} / ${Math.min(1, 0.55 + peak / 90)})`;
}

export class Board {
  constructor(root, label) {
    this.root = root;
    this.label = label;
    root.classList.add("board");
    root.onkeydown = (event) => this.moveFocus(event);
    this.layOut(false);
  }

  layOut(flipped) {
    if (flipped === this.flipped) return;
    this.flipped = flipped;
    const [files, ranks] = flipped ? [[...FILES].reverse(), [...RANKS].reverse()] : [FILES, RANKS];
    this.rows = ranks.map((rank, row) =>
      files.map((file, column) =>
        el(
          "div",
          { role: "gridcell", class: `square ${(row + column) % 2 ? "dark" : ""}`, "data-square": file + rank, tabindex: -1 },
          row === 7 && el("span", { class: "file", "aria-hidden": "true" }, file),
          column === 7 && el("span", { class: "rank", "aria-hidden": "true" }, rank),
        ),
      ),
    );
    this.rows[6][4].tabIndex = 0;
    this.leds = el("div", { class: "leds" });
    const rows = this.rows.map((cells) => el("div", { role: "row" }, cells));
    this.root.replaceChildren(el("div", { role: "grid", "aria-label": this.label }, rows), this.leds);
  }

  cell(square) {
    return this.root.querySelector(`[data-square=${square}]`);
  }

  /** With `leds`, those do the blinking. */
  show(pieces, lights = {}, leds = null) {
    for (const cell of this.rows.flat()) {
      const { square } = cell.dataset;
      const [piece, light] = [pieces[square], lights[square]];
      if (cell.dataset.piece !== piece) {
        setAttribute(cell, "data-piece", piece);
        cell.querySelector("img")?.remove();
        if (piece) cell.append(picture(piece));
      }
      setAttribute(cell, "data-cue", light?.cue);
      setAttribute(cell, "data-rhythm", leds ? null : light?.rhythm);
      const words = [square, piece && pieceName(piece), light && `lit: ${light.cue.replace("_", " ")}`];
      setAttribute(cell, "aria-label", words.filter(Boolean).join(", "));
    }
    if (leds) this.showLeds(leds);
  }

  showLeds(leds) {
    if (!this.leds.firstChild) this.leds.append(...leds.map(() => el("i")));
    [...this.leds.children].forEach((led, at) => {
      const index = 9 * (8 - Math.floor(at / 9)) + (at % 9);
      const colour = leds[this.flipped ? 80 - index : index];
      const on = colour.some(Boolean);
      led.classList.toggle("on", on);
      if (on) led.style.setProperty("--led", glow(colour));
    });
  }

  moveFocus(event) {
    const step = ARROWS[event.key];
    const at = this.rows.flat().indexOf(event.target);
    const next = step && at >= 0 && this.rows[(at >> 3) + step[0]]?.[(at % 8) + step[1]];
    if (!next) return;
    event.preventDefault();
    for (const cell of this.rows.flat()) cell.tabIndex = cell === next ? 0 : -1;
    next.focus();
  }
}
