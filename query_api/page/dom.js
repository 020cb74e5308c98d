// Builds elements. Text only ever becomes a text node, so nothing from a document can be markup.

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

export const button = (text, onclick, attributes = {}) =>
  el("button", { type: "button", class: "quiet", onclick, ...attributes }, text);

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

export const notice = (text, kind = "note") =>
  el("p", { class: `notice ${kind}`, role: kind === "error" ? "alert" : null }, text);

export const heading = (title, lead) => [el("h1", { tabindex: -1 }, title), el("p", { class: "lead" }, lead)];

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function table(label, columns, body) {
  const head = el("thead", {}, el("tr", {}, columns.map((name) => el("th", { scope: "col", dir: "auto" }, name))));
  return el("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, el("table", {}, head, body));
}

// Runs one submission at a time, and shows its failure in `place`.
export function form(place, action, ...children) {
  let busy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    node.setAttribute("aria-busy", "true");
    try {
      await action();
    } catch (error) {
      fill(place, notice(error.message, "error"));
    } finally {
      busy = false;
      node.removeAttribute("aria-busy");
    }
  };
  const node = el("form", { onsubmit }, ...children);
  return node;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
