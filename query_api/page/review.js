// The same questions of many documents, as a table that the server keeps.

import { get, post, request } from "./api.js";
import { announce, button, el, field, fill, form, heading, notice, plural, save, table } from "./dom.js";
import { filterFields } from "./filters.js";
import { answerText } from "./reader.js";

const OPEN = "privity.review", LOOK_MS = 400;

export function reviewView() {
  const outcome = el("div"), saved = el("div", { class: "line" }), filters = filterFields(true);
  const placeholder = "Which law governs it?\nHow long do the obligations last?";
  const box = el("textarea", { rows: 4, dir: "auto", required: true, placeholder });
  let showing;
  const fail = (error) => fill(outcome, notice(error.message, "error"));
  const open = (id) => {
    sessionStorage.setItem(OPEN, id);
    const mine = (showing = {});
    show(id, outcome, () => showing === mine, close).catch((error) => showing === mine && fail(error));
  };
  const close = () => {
    sessionStorage.removeItem(OPEN);
    showing = null;
    fill(outcome);
    return list();
  };
  const list = async () => {
    const { reviews } = await get("/v1/reviews");
    const choices = reviews.map(({ id, name, created }) => el("option", { value: id }, `${created.slice(0, 10)} ${name}`));
    const choice = el("select", { onchange: () => choice.value && open(choice.value) }, el("option", { value: "" }, "Choose one"), choices);
    fill(saved, reviews.length > 0 && field("Saved reviews", choice));
    return reviews;
  };
  const start = async () => {
    const questions = box.value.split("\n").map((line) => line.trim()).filter(Boolean);
    open((await post("/v1/reviews", { questions, ...filters.chosen() })).id);
    await list();
  };
  list().then((reviews) => !showing && reviews.filter(({ id }) => id === sessionStorage.getItem(OPEN)).forEach(({ id }) => open(id)), fail);
  const actions = el("div", { class: "actions" }, el("button", { class: "primary" }, "Start review"));
  const lead = "Ask each question of every document in a matter or a filter. The review is saved, and goes on if you leave.";
  return el("section", { class: "wide" }, heading("Review", lead), form(outcome, start, field("Questions, one a line", box), filters.node, actions), saved, outcome);
}

async function show(id, outcome, isShown, close) {
  const path = `/v1/reviews/${id}`, body = el("tbody"), trouble = el("div"), further = el("div"), exporting = el("span");
  const bar = el("progress", { "aria-label": "Documents reviewed" }), count = el("span");
  const fail = (error) => fill(trouble, notice(error.message, "error"));
  const download = () => request(`${path}/export`).then(async (reply) => save(await reply.blob(), "review.xlsx"), fail);
  const erase = () => confirm("Delete this review, with its corrections?") && request(path, { method: "DELETE" }).then(close, fail);
  const add = ({ rows, next }) => {
    body.append(...rows.map((row) => el("tr", {}, el("th", { scope: "row" }, row.title, el("small", {}, row.document)), row.cells.map(cell))));
    fill(further, next && button("Show more rows", () => get(path, { cursor: next }).then(add, fail)));
  };
  let review = await get(path, { limit: 0 }), shown = 0;
  if (!isShown()) return;
  const status = el("div", { class: "line status" }, bar, count, exporting, button("Delete", erase));
  fill(outcome, status, trouble, table("Review", ["Document", ...review.columns.map(({ question }) => question)], body), further);
  outcome.scrollIntoView({ block: "nearest" });
  while (isShown()) {
    const isFinished = review.done === review.total;
    // Rows that are read go on record as shown, so they are read again only when there are many more.
    if (isFinished || (review.done > 2 * shown && shown < 100)) {
      review = await get(path);
      shown = review.done;
      fill(body);
      add(review);
    }
    Object.assign(bar, { max: review.total || 1, value: review.done });
    count.textContent = `${review.done} of ${plural(review.total, "document")}`;
    fill(trouble, review.problem && notice(`The review is held up. ${review.problem}`, "error"));
    if (isFinished && review.done === review.total) break;
    await new Promise((resume) => setTimeout(resume, LOOK_MS));
    review = await get(path, { limit: 0 });
  }
  if (review.total === 0) fill(trouble, notice("No document that you can read matches. Check the filters."));
  else fill(exporting, button("Export to Excel", download));
  if (isShown()) announce(`Reviewed ${plural(review.total, "document")}.`);
}

const valueText = (value) => (value === true ? "Yes" : value === false ? "No" : value);

const cell = ({ status, answer, value, citations, notes, degraded, check }) =>
  el(
    "td",
    { class: "prose" },
    check && el("p", {}, el("strong", {}, checkText(check)), check.note && ` ${check.note}`),
    value != null && !check && el("p", {}, el("strong", {}, valueText(value))),
    status === "not_found" ? el("span", { class: "absent" }, "Not found") : answerText({ status, answer, citations }),
    status !== "not_found" && notes.map((note) => el("small", {}, note)),
    degraded.length > 0 && el("small", {}, "Reduced confidence"),
  );

const checkText = ({ state, value, by, is_outdated }) =>
  `${value == null ? "" : `${valueText(value)}, `}${state} by ${by}${is_outdated ? " before the cell changed" : ""}.`;
