import { wording } from "./device.js";
import { byId } from "./dom.js";

const ERROR_MS = 6000;
const RETRY_MS = 1000;
const SILENCE_MS = 15000;
let errorTimer;

export function showError(message) {
  const box = byId("error");
  box.textContent = message;
  box.hidden = false;
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => (box.hidden = true), ERROR_MS);
}

/** Gives the answer, or shows what went wrong and gives null. */
export async function request(method, path, body) {
  try {
    const response = await fetch(path, { method, body: body instanceof Blob ? body : body && JSON.stringify(body) });
    const answer = await response.json();
    if (response.ok) return answer;
    showError(answer.error);
  } catch {
    showError("The board did not answer.");
  }
  return null;
}

export const say = (command) => request("POST", "/api/command", command);

/** Keeps `state` up to date for good, calling `onNews` with the parts that changed. */
export function follow(state, onNews, onUnpaired) {
  let socket;
  let watchdog;

  function retry() {
    clearTimeout(watchdog);
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    byId("offline").hidden = false;
    setTimeout(connect, RETRY_MS);
  }

  // A board that loses power closes nothing, so silence is the only sign.
  function expectNews() {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENCE_MS);
  }

  async function connect() {
    // A refused WebSocket does not say why, and a plain request does.
    const response = await fetch("/api/state", { method: "HEAD", signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => null);
    if (!response) return retry();
    if (response.status === 401) {
      byId("offline").hidden = true;
      return onUnpaired();
    }
    socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/api/ws?${wording}`);
    socket.onclose = retry;
    socket.onmessage = (event) => {
      const news = JSON.parse(event.data);
      byId("offline").hidden = true;
      expectNews();
      Object.assign(state, news);
      onNews(news);
    };
    expectNews();
  }

  connect();
}
