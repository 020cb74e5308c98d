// Citations as a lawyer writes them, and what a reply says of itself.

import { announce, button, el, notice } from "./dom.js";

export const clauseName = (clause) => (clause && /^\d/.test(clause) ? `clause ${clause}` : clause);

const quoting = ({ author, date }) => [`quoting ${author ?? "an earlier message"}`, date && longDate(date)];

export const place = ({ clause, page, quoted }) =>
  [clauseName(clause), page && `page ${page}`, quoted && quoting(quoted)].flat().filter(Boolean).join(", ");

export function longDate(text) {
  const options = { day: "numeric", month: "long", year: "numeric", timeZone: "UTC" };
  const day = new Date(text.slice(0, 10));
  return isNaN(day) ? text : day.toLocaleDateString("en-GB", options);
}

export function cited(citation, parties = []) {
  const between = parties.length === 2 ? ` between ${parties.join(" and ")}` : "";
  const dated = citation.date && !citation.quoted ? ` dated ${longDate(citation.date)}` : "";
  return [`${citation.title}${between}${dated}`, place(citation)].filter(Boolean).join(", ");
}

export const BY_WHAT_YOU_READ = "What is in force is judged by the documents that you may read.";
const VALIDITY = { amended: "Amended", deleted: "Deleted", superseded: "Superseded", draft: "Draft", future: "Not yet in force" };

// Marks words that do not simply apply. `open` shows what changed them.
export function validityMark({ tenant, validity, changed_by = [] }, open) {
  const change = (each) => [
    " by ",
    button([each.title, place(each)].filter(Boolean).join(", "), () => open({ tenant, ...each }), { class: "link" }),
    each.effective && ` from ${longDate(each.effective)}`,
  ];
  return validity !== "current" && el("p", { class: "validity" }, el("strong", {}, VALIDITY[validity]), changed_by.slice(0, 3).map(change));
}

export function copyButton(citation, parties) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(cited(citation, parties));
    target.textContent = "Copied";
    announce("The citation is copied.");
    setTimeout(() => (target.textContent = "Copy citation"), 2000);
  };
  return button("Copy citation", copy);
}

const WITHOUT = {
  vectors: "Search by meaning was not available, so passages in other words may be missing.",
  reranker: "The passages were not re-read for relevance, so the best one may not come first.",
  llm: "No written answer could be checked in full, so the clauses are quoted.",
  amendments: "The amendments could not be read, so any clause of an amended document may have changed.",
};

export function cautions({ named, notes, degraded }) {
  const reasons = degraded.map((part) => WITHOUT[part]).join(" ");
  const advice = `Reduced confidence. ${reasons} Read the cited clauses, or try again in a minute.`;
  const where = named.length > 0 && el("p", { class: "facts" }, `Looked only in ${named.join(", ")}`);
  return [where, el("p", { class: "facts" }, BY_WHAT_YOU_READ), notes.map((note) => notice(note)), degraded.length > 0 && notice(advice, "warning")];
}
