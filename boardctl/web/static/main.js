import { follow } from "./api.js";
import { byId, setAttribute, setText } from "./dom.js";
import { showGame, showLibrary } from "./library.js";
import { setUpLive, showLive } from "./live.js";
import { showPairing } from "./pair.js";
import { showDevices, showSettings } from "./settings.js";
import { showWays } from "./ways.js";

const state = {};
const PAGES = {
  live: () => showLive(state, state),
  ways: () => setText(byId("ways-said"), ""),
  library: () => showLibrary(),
  game: showGame,
  settings: () => showDevices(state.you),
  pair: showPairing,
};

function route() {
  const [asked, argument] = location.hash.slice(1).split("/");
  const unpaired = document.body.classList.contains("unpaired");
  if (!state.you && !unpaired) return;
  const page = unpaired ? "pair" : Object.hasOwn(PAGES, asked) ? asked : "live";
  for (const name of Object.keys(PAGES)) byId(name).hidden = name !== page;
  for (const link of document.querySelectorAll("nav a")) {
    setAttribute(link, "aria-current", link.hash === `#${page === "game" ? "library" : page}` ? "page" : null);
  }
  PAGES[page](page === asked ? argument : undefined);
}

function onNews(news) {
  const first = !document.querySelector(".page:not([hidden])");
  document.body.classList.toggle("spectator", !state.ways);
  document.body.classList.toggle("read-only", !state.you.may_change);
  byId("pair-link").hidden = state.you.may_change || !state.you.pairing;
  if (first) route();
  showLive(state, news);
  showSettings(state);
  showWays(state, news);
}

function onUnpaired() {
  document.body.classList.add("unpaired");
  route();
}

setUpLive(state);
addEventListener("hashchange", route);
follow(state, onNews, onUnpaired);
