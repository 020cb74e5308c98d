// The filters that search and review share.

import { el, field } from "./dom.js";

const LISTS = { matters: "Matter", collections: "Collection", tags: "Tag", sources: "Source", documents: "Document id" };
const DATES = { after: "Dated from", before: "Dated until" };

export function filterFields(open) {
  const inputs = Object.keys({ ...LISTS, ...DATES }).map((name) => el("input", { name, type: name in DATES ? "date" : "text" }));
  const withPublic = el("input", { type: "checkbox" });
  const fields = inputs.map((input) => field(LISTS[input.name] ?? DATES[input.name], input));
  const grid = el("div", { class: "grid" }, fields, el("label", { class: "check" }, withPublic, "Include the public library"));
  const chosen = () => {
    const given = inputs.filter(({ value }) => value.trim());
    const filters = Object.fromEntries(given.map(({ name, value }) => [name, name in DATES ? value : [value.trim()]]));
    return { filters, scopes: ["mine", "direct", "groups", "everyone", ...(withPublic.checked ? ["public"] : [])] };
  };
  return { node: el("details", { class: "filters", open }, el("summary", {}, "Filters"), grid), chosen };
}
