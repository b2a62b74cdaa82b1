// The Play tab: how the next game is played, and by whom.

import { request, say } from "./api.js";
import { wording } from "./device.js";
import { byId, el, known, setText } from "./dom.js";
import { showLichess } from "./lichess.js";

const USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const shown = {};
let pairings = [];
let toldDate = false;

function onSubmit(id, send) {
  byId(id).onsubmit = async (event) => {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(event.target));
    if (await send(given, event.submitter?.value, event.target)) setText(byId("ways-said"), "Saved. It holds from the next game.");
  };
}

export async function study(body) {
  if (await request("PUT", `/api/study?${wording}`, body)) location.hash = "#live";
}

onSubmit("partner-form", ({ side, level }) => say(side ? { do: "set_engine", side, level: Number(level) } : { do: "two_players" }));
onSubmit("clock-form", ({ control, buttons }) => say({ do: "set_clock", control: control.trim(), buttons: Boolean(buttons) }));
onSubmit("start-form", ({ start }, choice) => request("PUT", "/api/start", { start: choice || start }));
onSubmit("name-form", ({ name }) => say({ do: "set_tags", tags: { Board: name.trim() } }));
onSubmit("study-form", ({ text, file }) => study(file.size ? file : new Blob([text])));
onSubmit("pairing-form", async (given, _, form) => {
  const pairing = Object.fromEntries(Object.entries(given).filter(([, value]) => value.trim()));
  if (await request("PUT", "/api/pairings", [...pairings, pairing])) form.reset();
});

/** Only news is put in a form, which someone may be using. */
function fill(id, values) {
  if (shown[id] === JSON.stringify(values)) return;
  shown[id] = JSON.stringify(values);
  for (const [name, value] of Object.entries(values)) {
    const input = byId(id).elements[name];
    input[input.type === "checkbox" ? "checked" : "value"] = value;
  }
}

function pairingRow(pairing, index) {
  const name = (side) => `${known(pairing[side]) || side}${pairing[`${side}Elo`] ? ` (${pairing[`${side}Elo`]})` : ""}`;
  const names = `${name("White")} – ${name("Black")}`;
  const about = [pairing.Round && `Round ${pairing.Round}`, !index && "the next game"].filter(Boolean).join(" · ");
  const remove = () => request("PUT", "/api/pairings", pairings.filter((other) => other !== pairing));
  const button = el("button", { type: "button", onclick: remove, "aria-label": `Remove ${names}` }, "Remove");
  return el("li", { class: "row" }, el("span", {}, names, el("small", {}, about)), button);
}

function tellDate() {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60000);
  request("PUT", "/api/date", { now: local.toISOString().slice(0, 19) });
}

export function showWays({ ways, board, you }, news) {
  if (!ways) return;
  if (!ways.dated && !toldDate) tellDate();
  toldDate = !ways.dated;
  byId("ways-fields").disabled = !you.may_change;
  fill("name-form", { name: board.tags.Board ?? "" });
  if (!news.ways) return;
  fill("partner-form", { side: ways.engine?.side ?? "", level: ways.engine?.level ?? 3 });
  fill("clock-form", ways.clock);
  fill("start-form", { start: ways.start === USUAL && !ways.chess960 ? "" : ways.start });
  const { White, Black } = ways.study ?? {};
  byId("studying").hidden = !ways.study;
  setText(byId("studied"), `Studying ${known(White) || "White"} – ${known(Black) || "Black"}.`);
  byId("stop-study").onclick = () => say({ do: "two_players" });
  pairings = ways.pairings;
  byId("pairings").replaceChildren(...pairings.map(pairingRow));
  showLichess(ways.lichess);
}
