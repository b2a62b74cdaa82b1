import { request } from "./api.js";
import { byId, el, setText } from "./dom.js";

const tell = (asked) => request("POST", "/api/lichess", asked);
let playing;

byId("lichess-on").onchange = async ({ target }) => {
  if (!(await request("PUT", "/api/lichess", { on: target.checked }))) target.checked = !target.checked;
};
byId("cancel-seek").onclick = () => tell({ do: "cancel" });
byId("claim-win").onclick = () => tell({ do: "claim_win" });
byId("seek-form").onsubmit = (event) => {
  event.preventDefault();
  const { minutes, increment, rated, side, opponent } = Object.fromEntries(new FormData(event.target));
  tell({ do: "seek", minutes: Number(minutes), increment: Number(increment), rated: Boolean(rated), side, opponent: opponent.trim() });
};

function challengeRow({ id, name, rating, rated, clock, variant }) {
  const about = [clock, rated ? "rated" : "casual", variant !== "standard" && variant].filter(Boolean).join(" · ");
  const answer = (text) => el("button", { onclick: () => tell({ do: text.toLowerCase(), id }), "aria-label": `${text} ${name}` }, text);
  const who = el("span", {}, `${name}${rating ? ` (${rating})` : ""} challenges you`, el("small", {}, about));
  return el("li", { class: "row" }, who, el("span", { class: "buttons" }, answer("Accept"), answer("Decline")));
}

export function showLichess(lichess) {
  const { account, seeking, challenges = [], message, opponent_gone: gone } = lichess ?? {};
  byId("lichess-on").checked = Boolean(lichess);
  const doing = lichess?.playing ? "A game is on." : seeking ? "Waiting for an opponent…" : message;
  setText(byId("lichess-status"), !lichess ? "" : account ? `Connected as ${account}. ${doing}` : "Not connected yet.");
  byId("seek-form").hidden = !account || seeking || lichess.playing;
  byId("cancel-seek").hidden = !seeking;
  byId("claim-win").hidden = !gone;
  byId("challenges").replaceChildren(...challenges.map(challengeRow));
  if (lichess?.playing && playing === false && location.hash === "#ways") location.hash = "#live";
  playing = Boolean(lichess?.playing);
}
