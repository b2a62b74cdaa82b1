import { say } from "./api.js";
import { ask, byId, el, field, select, setAttribute, setText, title } from "./dom.js";

const LOW_SECONDS = 20;
const pad = (number) => String(number).padStart(2, "0");

function digits(seconds) {
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`}:${pad(seconds % 60)}`;
}

export function setUpClock(state) {
  byId("pause").onclick = () => say({ do: "pause_clock", paused: !state.clock.paused });
  byId("add-time").onclick = () => {
    const side = field("To", select("side", [["white", "White"], ["black", "Black"]]));
    const seconds = field("Seconds; negative takes time off", el("input", { name: "seconds", type: "number", value: 120, required: true }));
    ask("Add time", [side, seconds], (given) => say({ do: "add_time", side: given.side, seconds: Number(given.seconds) }), "Add");
  };
}

/** The board counts the seconds, so every page shows the same. */
export function showClock(root, side, { clock, you }) {
  const seconds = clock?.[side];
  root.hidden = seconds == null;
  if (root.hidden) return;
  const running = clock.running === side;
  setText(root, `${running && clock.delay ? `${clock.delay} + ` : ""}${digits(seconds)}`);
  root.className = ["clock", running && !clock.paused && "running", seconds < LOW_SECONDS && "low"].filter(Boolean).join(" ");
  root.disabled = !(clock.buttons && you.may_change);
  root.onclick = () => say({ do: "press_clock", side });
  setAttribute(root, "aria-label", `${title(side)}'s clock, ${digits(seconds)}`);
}

export function showClockControls(clock) {
  byId("pause").hidden = !(clock?.own && clock.running);
  byId("add-time").hidden = !clock?.own;
  setText(byId("pause"), clock?.paused ? "Resume clock" : "Pause clock");
}
