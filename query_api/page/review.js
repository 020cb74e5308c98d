// The same questions of many documents, as a table.

import { events, request } from "./api.js";
import { announce, button, el, field, fill, form, heading, notice, plural, save, table } from "./dom.js";
import { filterFields } from "./filters.js";
import { answerText } from "./reader.js";

export function reviewView() {
  const outcome = el("div"), filters = filterFields(true);
  const placeholder = "Which law governs it?\nHow long do the obligations last?";
  const box = el("textarea", { rows: 4, required: true, placeholder });
  const start = () => run(box.value.split("\n").map((line) => line.trim()).filter(Boolean), filters.chosen(), outcome);
  const actions = el("div", { class: "actions" }, el("button", { class: "primary" }, "Start review"));
  const lead = "Ask each question of every document in a matter or a filter.";
  return el("section", { class: "wide" }, heading("Review", lead), form(outcome, start, field("Questions, one a line", box), filters.node, actions), outcome);
}

async function run(questions, chosen, outcome) {
  const rows = [], body = el("tbody"), stopping = new AbortController();
  const bar = el("progress", { "aria-label": "Documents reviewed" }), count = el("span"), trouble = el("div");
  const stop = button("Stop", () => stopping.abort());
  // The rows go back as they came, since parsing would round a large version and so break their seals.
  const download = () =>
    request("/v1/review/workbook", { body: `{"questions":${JSON.stringify(questions)},"rows":[${rows}]}` }).then(
      async (reply) => {
        const missing = Number(reply.headers.get("X-Rows-Left-Out"));
        if (missing) fill(trouble, notice(`The file leaves out ${plural(missing, "document")} that you can no longer read.`, "warning"));
        save(await reply.blob(), "review.xlsx");
      },
      (error) => fill(trouble, notice(error.message, "error")),
    );
  fill(outcome, el("div", { class: "line status" }, bar, count, stop), trouble, table("Review", ["Document", ...questions], body));
  outcome.scrollIntoView({ block: "nearest" });
  let progress = { done: 0, total: NaN }, cause = "";
  try {
    for await (const [name, data, json] of events("/v1/review", { questions, ...chosen }, stopping.signal)) {
      if (name === "row") {
        rows.push(json);
        body.append(el("tr", {}, el("th", { scope: "row" }, data.title, el("small", {}, data.document)), data.cells.map(cell)));
        continue;
      }
      progress = data;
      Object.assign(bar, { max: data.total || 1, value: data.done });
      count.textContent = `${data.done} of ${plural(data.total, "document")}`;
    }
  } catch (error) {
    cause = stopping.signal.aborted ? "" : error.message;
  }
  stop.replaceWith(rows.length ? button("Export to Excel", download) : "");
  if (progress.total === 0) fill(outcome, notice("No document that you can read matches. Check the filters."));
  else if (progress.done !== progress.total) fill(trouble, notice(`The review stopped early, so documents are missing. ${cause}`, "error"));
  announce(`Reviewed ${plural(rows.length, "document")}.`);
}

const cell = ({ status, answer, citations, degraded }) =>
  el(
    "td",
    { class: "prose" },
    status === "not_found" ? el("span", { class: "absent" }, "Not found") : answerText({ status, answer, citations }),
    degraded.length > 0 && el("small", {}, "Reduced confidence"),
  );
