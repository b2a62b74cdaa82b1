import { request } from "./api.js";
import { Board, piecesOf } from "./board.js";
import { byId, setText } from "./dom.js";

const POLL_MS = 700;
let challenge;

function enter() {
  history.replaceState(null, "", "#live");
  location.reload();
}

async function pairByCode(code) {
  if (await request("POST", "/api/pair", { code, name: byId("device-name").value })) enter();
}

byId("code-form").onsubmit = (event) => {
  event.preventDefault();
  pairByCode(byId("code").value);
};

byId("challenge").onclick = async () => {
  const asked = await request("POST", "/api/pair/board", { name: byId("device-name").value, arbiter: byId("as-arbiter").checked });
  if (!asked) return;
  challenge = asked;
  const board = new Board(byId("challenge-board"), "The pieces to lift");
  board.show(piecesOf("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"));
  asked.squares.forEach((square, index) => (board.cell(square).dataset.order = index + 1));
  board.root.hidden = false;
  setText(byId("challenge-steps"), `Lift each piece and put it back, in this order: ${asked.squares.join(", ")}.`);
  while (challenge === asked) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const answer = await request("POST", `/api/pair/board/${asked.challenge}`);
    if (answer?.paired) return enter();
    if (!answer && challenge === asked) {
      board.root.hidden = true;
      return setText(byId("challenge-steps"), "");
    }
  }
};

/** A QR code brings its code in the address, after the #, which browsers do not send or log. */
export function showPairing(code) {
  if (!code) return;
  history.replaceState(null, "", "#pair");
  pairByCode(code);
}
