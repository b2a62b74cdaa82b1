import { Board, picture, pieceName, piecesOf, sideOf } from "./board.js";
import { setUpClock, showClock, showClockControls } from "./clock.js";
import { correct, setUpControls, showControls, showQuestion } from "./controls.js";
import { speak, wording } from "./device.js";
import { byId, el, known, setText, title } from "./dom.js";
import { inWords, showSheet } from "./sheet.js";
import { VirtualTable } from "./table.js";

const board = new Board(byId("live-board"), "Board");
let flipped = false;
let table;
let lastSaid;

export function setUpLive(state) {
  setUpControls(state);
  setUpClock(state);
  byId("live-pdf").href = `/live.pdf?${wording}`;
  byId("flip").onclick = () => {
    flipped = !flipped;
    showLive(state, state);
  };
}

export function showLive(state, news) {
  const { game, you } = state;
  const { lights, turned, prompt, notices, placing } = state.board;
  board.layOut(flipped);
  if (state.table) {
    table ??= new VirtualTable(board);
    table.show(state.table, turned ? {} : lights);
  } else {
    board.show(placing || game ? piecesOf(placing ?? game.fen) : {}, lights);
  }
  setText(byId("prompt"), prompt);
  showNotices(byId("notices"), notices.filter((notice) => notice !== prompt));
  showNotices(byId("ways-notices"), notices);
  const whiteIsFar = flipped !== Boolean(state.table && turned);
  showClock(byId("far-clock"), whiteIsFar ? "white" : "black", state);
  showClock(byId("near-clock"), whiteIsFar ? "black" : "white", state);
  showClockControls(state.clock);
  if (!(news.game !== undefined || news.board || news.you || news.ways)) return;

  showPlayer(byId("far-player"), whiteIsFar ? "white" : "black", state);
  showPlayer(byId("near-player"), whiteIsFar ? "black" : "white", state);
  showControls(state);
  const mayCorrect = you.may_change && game && !game.closed;
  showQuestion(mayCorrect ? game : null, state.board.question);
  if (news.game !== undefined || news.you) {
    const shown = game ?? { moves: [], result: "*" };
    showSheet(byId("live-sheet"), shown, shown.moves.length, mayCorrect && ((ply) => correct(game, ply)));
    const last = shown.moves.at(-1);
    const said = last ? inWords(last) : "";
    if (said !== lastSaid && lastSaid !== undefined) speak(last?.words);
    lastSaid = said;
    setText(byId("announce"), said);
    setText(byId("stage"), (last && game.stage) ?? "");
  }
}

function showNotices(root, notices) {
  if (root.textContent !== notices.join("")) root.replaceChildren(...notices.map((text) => el("li", {}, text)));
}

function showPlayer(root, side, { game, board: { tags } }) {
  const taken = [...(game?.captured ?? "")].filter((piece) => sideOf(piece) !== side);
  taken.sort((a, b) => "pnbrq".indexOf(a.toLowerCase()) - "pnbrq".indexOf(b.toLowerCase()));
  const lead = (game?.material ?? 0) * (side === "white" ? 1 : -1);
  const toMove = game?.turn === side && game.result === "*" && !game.closed;
  const name = known((game?.tags ?? tags)[title(side)]) || title(side);
  const key = JSON.stringify([side, taken, lead, toMove, name]);
  if (root.dataset.key === key) return;
  root.dataset.key = key;
  root.className = `player ${side}`;
  root.replaceChildren(
    el("span", { class: "name" }, name),
    el("span", { class: "captured" }, taken.map((piece) => picture(piece, `took a ${pieceName(piece)}`))),
    el("span", { class: "lead" }, lead > 0 && `+${lead}`),
    el("span", { class: "turn" }, toMove && "to move"),
  );
}
