// Making elements. Text goes in as text nodes, so no name or cell is ever read as markup.

export const byId = (id) => document.getElementById(id);

// An attribute that is false or absent is left out, and one such as onclick is a listener.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", class: "button", onclick, ...attributes }, label);

export const message = (text, ...more) => element("div", { class: "message" }, element("p", {}, text), more);

export const counted = (number) => number.toLocaleString("en-US");

export function download(address, name = "") {
  element("a", { href: address, download: name }).click();
}

export function downloadText(text, name) {
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(address, name);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
