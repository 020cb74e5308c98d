// Passages for a query.

import { post } from "./api.js";
import { cautions, copyButton, longDate, place, validityMark } from "./citations.js";
import { announce, button, el, fill, form, heading, notice, plural } from "./dom.js";
import { filterFields } from "./filters.js";
import { openReader } from "./reader.js";

export function searchView() {
  const results = el("div"), filters = filterFields(false);
  const placeholder = "A topic, a “quoted phrase”, or section 8.1 of a named contract";
  const box = el("input", { type: "search", dir: "auto", required: true, maxlength: 4000, "aria-label": "Search for", placeholder });
  const search = async () => {
    const reply = await post("/v1/search", { query: box.value, k: 20, ...filters.chosen() });
    const none = notice("Nothing matches in the documents that you can read. Remove a filter, or try other words.");
    fill(results, cautions(reply), reply.results.length ? el("ol", { class: "results" }, reply.results.map(result)) : none);
    announce(plural(reply.results.length, "passage"));
  };
  const line = el("div", { class: "line" }, box, el("button", { class: "primary" }, "Search"));
  const lead = "The best passages, by keywords and by meaning.";
  return el("section", { class: "column" }, heading("Search", lead), form(results, search, line, filters.node), results);
}

function result(passage) {
  const facts = [passage.document, passage.date && !passage.quoted && longDate(passage.date), passage.matter && `Matter ${passage.matter}`];
  const copy = (each) => button(each.document, () => openReader(each), { class: "link" });
  return el(
    "li",
    { class: "card" },
    el("h2", {}, button([passage.title, place(passage)].filter(Boolean).join(", "), () => openReader(passage), { class: "link" })),
    el("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    validityMark(passage, openReader),
    el("p", { class: "prose", dir: "auto" }, passage.text),
    passage.copies.length > 0 && el("p", { class: "copies" }, "The same words are in ", passage.copies.map(copy)),
    copyButton(passage),
  );
}
