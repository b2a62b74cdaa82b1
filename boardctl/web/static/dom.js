// Text only ever enters the page as text nodes and attribute values, never as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Leaves equal text alone, since a screen reader would read it out again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setAttribute(node, name, value) {
  if (value == null) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

export const title = (word) => word[0].toUpperCase() + word.slice(1);
export const known = (tag) => (tag && !/^[?.]+$/.test(tag) ? tag : "");

export function field(label, input) {
  return el("label", { class: "field" }, label, input);
}

export function select(name, options, chosen) {
  return el("select", { name }, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

/** Shows a form, and calls `submit` with its fields; the pressed button's value is `choice`. */
export function ask(heading, content, submit, action = "Save") {
  const dialog = byId("dialog");
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = el(
    "form",
    { method: "dialog" },
    el("h2", { id: "dialog-title" }, heading),
    content,
    el("div", { class: "buttons" }, cancel, action && el("button", { class: "primary" }, action)),
  );
  form.onsubmit = (event) => submit({ ...Object.fromEntries(new FormData(form)), choice: event.submitter?.value });
  dialog.replaceChildren(form);
  dialog.showModal();
}

export function nameFields(tags) {
  return ["White", "Black", "Event"].map((name) => field(name, el("input", { name, value: known(tags[name]), maxlength: 255 })));
}
