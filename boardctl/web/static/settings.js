import { request } from "./api.js";
import { byId, el, field, select, title } from "./dom.js";

const SIDES = ["white", "black"];
const HINTS = [["", "As the preset"], ["true", "On"], ["false", "Off"]];
const TOUCH_MOVE = [["", "As the preset"], ["off", "Off"], ["remind", "Remind"], ["strict", "Strict"]];
const form = byId("settings-form");
const fields = form.elements;
let shown;

byId("aids").append(
  ...SIDES.map((side) => field(`Hints for ${title(side)}`, select(`${side}_hints`, HINTS))),
  ...SIDES.map((side) => field(`Touch-move for ${title(side)}`, select(`${side}_touch_move`, TOUCH_MOVE))),
);

form.onsubmit = (event) => event.preventDefault();
form.onchange = () => {
  if (!form.reportValidity()) return;
  const aids = (side) => ({
    hints: JSON.parse(fields[`${side}_hints`].value || "null"),
    touch_move: fields[`${side}_touch_move`].value || null,
  });
  const settle_seconds = Number(fields.settle_seconds.value);
  const settings = { preset: fields.preset.value, white: aids("white"), black: aids("black"), settle_seconds };
  request("PUT", "/api/settings", { settings, brightness: Number(fields.brightness.value) });
};

export function showSettings({ board: { settings, brightness, settle_seconds }, you }) {
  byId("settings-fields").disabled = !you.may_change;
  // Only news is put in the form, which someone may be using.
  const news = JSON.stringify([settings, brightness]);
  if (news === shown) return;
  shown = news;
  fields.preset.value = settings.preset ?? "home";
  fields.brightness.value = brightness;
  fields.settle_seconds.value = settle_seconds;
  byId("aids").disabled = settings.preset === "competition";
  for (const side of SIDES) {
    for (const aid of ["hints", "touch_move"]) fields[`${side}_${aid}`].value = settings[side]?.[aid] ?? settings[aid] ?? "";
  }
}

export async function showDevices(you) {
  byId("devices-part").hidden = !you.pairing;
  const devices = you.pairing ? await request("GET", "/api/devices") : null;
  const rows = (devices ?? []).map(({ id, name, role, paired }) => {
    const unpair = async () => (await request("DELETE", `/api/devices/${id}`)) && id !== you.id && showDevices(you);
    const about = el("small", {}, `${title(role)} · ${paired}${id === you.id ? " · this device" : ""}`);
    const button = el("button", { class: "changes", onclick: unpair, "aria-label": `Unpair ${name}` }, "Unpair");
    return el("li", { class: "row" }, el("span", {}, name, about), button);
  });
  byId("devices").replaceChildren(...rows);
}
