// Shows a document beside the answer, at the cited words. It is fetched anew each time, and so meets the gate.

import { request, get } from "./api.js";
import { clauseName, copyButton, longDate, place, validityMark } from "./citations.js";
import { button, el, fill, notice, save } from "./dom.js";

const pane = document.getElementById("reader");
const PROBLEMS = {
  404: "This document is no longer available to you. It was removed, or your access has changed.",
  409: "This document has changed, or has been read again, since the answer was given. Ask again to cite its current text.",
};
let opener, latest;

export function closeReader() {
  latest = null;
  fill(pane).hidden = true;
  document.body.classList.remove("reading");
  opener?.focus();
  opener = null;
}

addEventListener("keydown", ({ key }) => key === "Escape" && !pane.hidden && closeReader());

export async function openReader(citation) {
  if (!pane.contains(document.activeElement)) opener = document.activeElement;
  const mine = (latest = Symbol());
  const close = button("Close", closeReader, { class: "quiet close" });
  fill(pane, el("header", {}, close), el("p", { class: "lead" }, "Opening…")).hidden = false;
  document.body.classList.add("reading");
  try {
    const [found, cited] = await opened(citation).catch((error) => {
      if (error.status !== 409 || !citation.end) throw error;
      return placedAgain(citation).then(opened);
    });
    const { tenant, document: id, version, revision } = found;
    if (mine === latest) show(found, cited, close, { tenant, document: id, version, revision });
  } catch (error) {
    if (mine !== latest) return;
    fill(pane, el("header", {}, close), notice(PROBLEMS[error.status] ?? error.message, "error"));
    close.focus();
  }
}

async function opened(citation) {
  const { tenant, version, revision } = citation;
  return [await get(`/v1/documents/${encodeURIComponent(citation.document)}`, { tenant, version, revision }), citation];
}

// Finds the same words in a file that has been read again.
async function placedAgain(citation) {
  const { tenant, version, revision, start, end } = citation;
  const now = await get("/v1/text", { tenant, document: citation.document, version, revision, start, end, most: 2 * (end - start) });
  return { ...citation, revision: now.revision, start: now.start, end: now.end };
}

function show(found, citation, close, wanted) {
  // Offsets count code points, and a JavaScript string does not.
  const points = Array.from(found.text);
  const slice = (start, end) => points.slice(start, end).join("");
  const paper = el("div", { class: "paper", dir: "auto", tabindex: 0, role: "document", "aria-label": "The document's text" });
  const highlight = ({ start, end }) => {
    const mark = el("mark", { tabindex: -1 }, slice(start, end));
    fill(paper, slice(0, start), mark, slice(end));
    paper.scrollTop = mark.offsetTop - paper.clientHeight / 4;
    mark.focus({ preventScroll: true });
  };
  const jump = (label, items, name, span) => {
    const onchange = ({ target }) => target.value && highlight(span(items[target.value]));
    const options = items.map((item, at) => el("option", { value: at }, name(item)));
    return items.length > 0 && el("select", { "aria-label": label, onchange }, el("option", { value: "" }, label), options);
  };
  const firstLine = ({ start, end }) => ({ start, end: start + Array.from(slice(start, Math.min(end, start + 120)).split("\n")[0]).length });
  const section = ({ level, clause, heading, validity }) =>
    "\u2003".repeat(Math.max(level - 1, 0)) + [clause, heading, validity !== found.validity && `(${validity})`].filter(Boolean).join(" ");
  const trouble = el("div");
  const download = () =>
    request("/v1/original", { query: wanted }).then(
      async (reply) => save(await reply.blob(), decodeURIComponent(reply.headers.get("Content-Disposition").split("''")[1])),
      (error) => fill(trouble, notice(PROBLEMS[error.status] ?? error.message, "error")),
    );
  const facts = [found.parties.join(" · "), found.date && longDate(found.date), found.matter && `Matter ${found.matter}`];
  const isWebLink = /^https?:\/\//i.test(found.url ?? "");
  const tools = el(
    "div",
    { class: "tools" },
    jump("Outline", found.outline, section, firstLine),
    jump("Definitions", found.definitions.toSorted((a, b) => a.term.localeCompare(b.term)), ({ term }) => term, (each) => each),
    copyButton(citation, found.parties),
    button(found.has_covered_words ? "Redacted copy" : "Original file", download),
    isWebLink && el("a", { href: found.url, target: "_blank", rel: "noreferrer" }, "Open at its source"),
  );
  const standing = validityMark({ ...found, ...(citation.validity && citation) }, openReader);
  const about = el("p", { class: "facts" }, [found.document, place(citation), ...facts].filter(Boolean).join(" · "));
  fill(pane, el("header", {}, close, el("h2", { dir: "auto" }, found.title), about, standing, family(found), tools, trouble), paper, termsUsed(found, citation, slice));
  highlight(citation);
}

function family({ tenant, relations }) {
  const relative = ({ relation, document, title }) => [
    `${relation.replace("_", " ")} `,
    button(title, () => openReader({ tenant, document, title, start: 0, end: 0 }), { class: "link" }),
    " ",
  ];
  return relations.length > 0 && el("p", { class: "copies" }, "This document: ", relations.map(relative));
}

function termsUsed({ definitions }, { start, end }, slice) {
  const words = slice(start, end);
  const used = definitions.filter((each) => words.includes(each.term) && (each.end <= start || each.start >= end));
  const entry = (each) => [el("dt", {}, each.term, each.clause && ` (${clauseName(each.clause)})`), el("dd", { dir: "auto" }, slice(each.start, each.end))];
  const summary = el("summary", {}, `Defined terms in this clause: ${used.map(({ term }) => term).join(", ")}`);
  return used.length > 0 && el("details", { class: "terms" }, summary, el("dl", { tabindex: 0 }, used.map(entry)));
}

// An answer's text, with each [1] as a button that opens its citation.
export function withCitations(text, citations) {
  const linked = (piece, at) => {
    if (at % 2 === 0) return piece;
    const citation = citations[piece - 1];
    const label = citation && `Citation ${piece}: ${citation.title}, ${place(citation)}`;
    return citation ? button(piece, () => openReader(citation), { class: "cite", "aria-label": label }) : `[${piece}]`;
  };
  // After a label, a quotation may run the other way, and must keep its own punctuation.
  const isolated = (piece, at) => (at % 2 ? el("bdi", {}, piece) : piece.split(/\[(\d+)\]/).map(linked));
  const pieces = (line) => (line.startsWith("“") ? [line] : line.split(/(“[^“”[]*”)/)).map(isolated);
  return text.split("\n").map((line) => el("p", { dir: "auto" }, pieces(line)));
}

// An unsure answer's first line says why, and is set apart so that nobody takes the rest for a ruling.
export function answerText({ status, answer, citations }) {
  const lines = answer.split("\n");
  const doubt = status === "unsure" && el("p", { class: "notice warning doubt" }, el("strong", {}, "Unsure. "), lines.shift());
  return el("div", { class: `prose ${status}` }, doubt, withCitations(lines.join("\n"), citations));
}
