import { request, say } from "./api.js";
import { ask, byId, el, field, nameFields, select, setText } from "./dom.js";
import { numbered } from "./sheet.js";

const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const ENDINGS = [
  ["White resigns", { do: "resign", side: "white" }],
  ["Black resigns", { do: "resign", side: "black" }],
  ["Draw agreed", { do: "agree_draw" }],
  ["New game, with no result", { do: "new_game" }],
];

const onlineEndings = ({ you }) => [["Resign", { do: "resign", side: you }], ["Drop it here, if Lichess cannot be reached", { do: "new_game" }]];
let asking;

export function setUpControls(state) {
  byId("confirm").onclick = () => say({ do: "confirm" });
  byId("placed").onclick = () => say({ do: "confirm" });
  byId("enter-move").onclick = () => correct(state.game, state.game.moves.length + 1);
  byId("hint").onclick = () => say({ do: "hint" });
  byId("adjust").onclick = () => say({ do: "adjust" });
  byId("take-back").onclick = () => say({ do: "take_back", plies: state.board.going_back ? 0 : 1 });
  byId("offer-draw").onclick = () => (state.game.draw_offered || state.ways.online?.draw_offered ? askEnding([ENDINGS[2]]) : say({ do: "offer_draw" }));
  byId("claim-draw").onclick = () => say({ do: "claim_draw" });
  byId("end").onclick = () => askEnding(state.ways.online ? onlineEndings(state.ways.online) : ENDINGS);
  byId("names").onclick = () =>
    ask(state.game?.closed ? "The next game" : "This game", nameFields(state.board.tags), ({ choice, ...tags }) =>
      say({ do: "set_tags", tags }),
    );
}

function askEnding(endings) {
  const buttons = endings.map(([text], index) => el("button", { value: index }, text));
  ask("End the game", el("div", { class: "buttons stack" }, buttons), ({ choice }) => say(endings[choice][1]), null);
}

export function showControls({ game, board, ways }) {
  const open = Boolean(game && !game.closed);
  const playing = open && game.moves.length > 0;
  byId("adjust").disabled = byId("enter-move").disabled = !open;
  for (const id of ["take-back", "offer-draw", "end"]) byId(id).disabled = !playing;
  byId("end").disabled &&= !ways?.online;
  byId("take-back").hidden = Boolean(ways?.online);
  byId("hint").hidden = Boolean(ways?.online || ways?.study) || board.settings.preset === "competition";
  byId("hint").disabled = !open || game.result !== "*";
  byId("placed").hidden = !board.placing;
  byId("confirm").hidden = !playing || game.result === "*";
  byId("claim-draw").hidden = !playing || !game.draw_claimable;
  setText(byId("take-back"), board.going_back ? "Keep the move" : "Take back");
  setText(byId("offer-draw"), playing && (game.draw_offered || ways?.online?.draw_offered) ? "Accept draw…" : "Offer draw");
}

const isSan = (text) => !/^(--|\?|[a-h]\d-[a-h]\d)$/.test(text);
const answer = (text, ply, move) => el("button", { onclick: () => say({ do: "correct", ply, move }) }, text);

function answersTo(move, ply) {
  if (move.irregular) return [];
  if (move.assumed) return Object.entries(PROMOTIONS).map(([piece, text]) => answer(text, ply, move.uci.slice(0, 4) + piece));
  const rivals = move.rivals.filter(isSan).map((san) => answer(san, ply, san));
  const missed = move.missed.filter(isSan).map((san) => answer(`Then ${san}`, ply + 1, san));
  return move.rivals.length || missed.length ? [answer(`${move.san} is right`, ply, move.uci), ...rivals, ...missed] : [];
}

/** Asks about a move that is being held back, or else the latest in doubt, to be settled with one tap. */
export function showQuestion(game, held) {
  if (asking && asking.game === game && asking.held === JSON.stringify(held)) return;
  asking = { game, held: JSON.stringify(held) };
  if (game && held) {
    const answers = held.moves.filter(isSan).map((san) => answer(san, held.ply, san));
    return byId("question").replaceChildren(el("p", {}, "Which move did you play?"), el("div", { class: "buttons" }, answers));
  }
  const ply = (game?.moves.findLastIndex((move, index) => answersTo(move, index + 1).length) ?? -1) + 1;
  if (!ply) return byId("question").replaceChildren();
  const move = game.moves[ply - 1];
  const text = move.assumed ? `Which piece did the pawn become at ${numbered(move)}?` : `The board is unsure at ${numbered(move)}.`;
  byId("question").replaceChildren(el("p", {}, text), el("div", { class: "buttons" }, answersTo(move, ply)));
}

export async function correct(game, ply) {
  const played = game.moves[ply - 1];
  const legal = await request("GET", `/api/moves/${ply}`);
  if (!legal) return;
  const content = [
    field("The move that was played", select("move", legal.map((san) => [san, san]), played?.san)),
    el("p", {}, played ? "The moves after it are then read again." : "For a move that the sensors have missed."),
  ];
  const action = played ? "Correct" : "Enter";
  ask(`${action} ${played ? numbered(played) : "a move"}`, content, ({ move }) => say({ do: "correct", ply, move }), action);
}
