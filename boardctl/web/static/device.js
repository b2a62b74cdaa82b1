// What this device alone prefers: the notation, the paper, and whether moves are spoken.

import { byId } from "./dom.js";

const form = byId("device-form");
const saved = { style: "san", lang: "en", paper: "a4", ...JSON.parse(localStorage.getItem("boardctl") ?? "{}") };

for (const name of ["style", "lang", "paper"]) form.elements[name].value = saved[name];
form.elements.speak.checked = Boolean(saved.speak);
form.onchange = (event) => {
  localStorage.setItem("boardctl", JSON.stringify(Object.fromEntries(new FormData(form))));
  // Phones speak only once a tap has asked them to, so that choice must not reload the page.
  if (event.target.name === "speak") speak("Moves will be spoken");
  else location.reload();
};

export const wording = new URLSearchParams({ style: saved.style, lang: saved.lang, paper: saved.paper });

export function speak(words) {
  if (!words || !form.elements.speak.checked || !globalThis.speechSynthesis) return;
  const utterance = new SpeechSynthesisUtterance(words);
  utterance.lang = "en";
  // A voice on the device needs no internet, and sends the game nowhere.
  utterance.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}
