// The demo's table. It only moves magnets; what that means is for the controller to work out.

import { request } from "./api.js";
import { picture, pieceName } from "./board.js";
import { byId, el, setText } from "./dom.js";

const SENSOR_RANGE = 0.2; // of a square's width, from its centre
const TAP_PX = 6;

export class VirtualTable {
  constructor(board) {
    this.board = board;
    this.queue = Promise.resolve();
    this.pending = 0;
    this.held = null;
    board.root.classList.add("virtual");
    byId("table-tools").hidden = false;
    byId("tray").append(...[..."KQRBNPkqrbnp"].map((piece) => el("button", { "data-piece": piece }, picture(piece), el("span"))));
    for (const area of [board.root, byId("tray")]) {
      area.addEventListener("pointerdown", (event) => this.press(event));
      area.addEventListener("keydown", (event) => this.key(event));
    }
    addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", () => (this.pressedAt = null));
    byId("play").onclick = () => this.send(this.playing ? { do: "stop" } : { do: "play", hands: byId("clumsy").checked ? "club" : "tidy" });
    byId("set-up").onclick = () => this.send({ do: "set_up" });
  }

  show(table, lights) {
    [this.latest, this.lights, this.playing] = [table, lights, table.playing];
    // While motions are on their way, this page knows better than the server where the pieces are.
    if (!this.pending) {
      this.pieces = { ...table.pieces };
      this.hold(table.held);
    }
    this.board.show(this.pieces, lights, table.leds);
    setText(byId("play"), table.playing ? "Stop the hands" : "Watch a classic");
    for (const button of byId("tray").children) {
      const count = table.tray[button.dataset.piece] ?? 0;
      button.classList.toggle("spare", !count);
      button.setAttribute("aria-label", `${pieceName(button.dataset.piece)}, ${count ? `${count} off the board` : "a spare"}`);
      setText(button.lastChild, count > 1 ? String(count) : "");
    }
  }

  /** One at a time, so that motions arrive in order. */
  send(motion) {
    this.pending += 1;
    this.queue = this.queue.then(async () => {
      const table = await request("POST", "/api/table", motion);
      this.pending -= 1;
      // The lights come only from the stream, which may already be ahead of this answer.
      this.show({ ...this.latest, ...table, leds: this.latest.leds }, this.lights);
    });
  }

  hold(piece) {
    if (piece === this.held) return;
    this.carried?.remove();
    this.held = piece;
    this.over = null;
    if (!piece) return;
    this.carried = picture(piece);
    this.carried.className = "carried";
    this.carried.width = this.board.root.clientWidth / 7.5;
    byId("live").append(this.carried);
    const box = this.board.root.getBoundingClientRect();
    this.carryTo(box.left + box.width / 2, box.bottom);
  }

  carryTo(x, y) {
    Object.assign(this.carried.style, { left: `${x}px`, top: `${y}px` });
  }

  /** Picks up what is at a square or in the tray, or puts down what is held. */
  use(place) {
    const { square, piece } = place?.dataset ?? {};
    if (this.held) {
      if (square) this.pieces[square] = this.held;
      this.hold(null);
      this.send({ do: "drop", square: square ?? null });
    } else if (piece && !this.playing) {
      delete this.pieces[square];
      this.hold(piece);
      this.send(square ? { do: "lift", square } : { do: "fetch", piece });
      const box = place.getBoundingClientRect();
      this.carryTo(box.left + box.width * 0.6, box.top + box.height * 0.25);
    }
    this.board.show(this.pieces, this.lights, this.latest.leds);
  }

  press(event) {
    if (event.button !== 0) return;
    this.use(event.target.closest("[data-square], [data-piece]"));
    this.pressedAt = this.held ? [event.clientX, event.clientY] : null;
  }

  key(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    this.use(event.target);
  }

  drag({ clientX: x, clientY: y }) {
    if (!this.held || !this.pressedAt) return;
    if (!this.dragging && Math.hypot(x - this.pressedAt[0], y - this.pressedAt[1]) < TAP_PX) return;
    this.dragging = true;
    this.carryTo(x, y);
    const cell = document.elementFromPoint(x, y)?.closest("[data-square]");
    const box = cell?.getBoundingClientRect();
    const sensed = box && Math.hypot(x - box.left - box.width / 2, y - box.top - box.height / 2) < box.width * SENSOR_RANGE;
    const over = sensed ? cell.dataset.square : null;
    if (over !== this.over) this.send({ do: "hover", square: over });
    this.over = over;
  }

  /** A drag ends by letting go; a tap keeps the piece in the hand until the next tap. */
  release(event) {
    if (this.held && this.dragging) this.use(document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-square]"));
    [this.pressedAt, this.dragging] = [null, false];
  }
}
