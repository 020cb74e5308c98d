// One document's access over time, why a user had it, and who was shown it.

import { get, request } from "./api.js";
import { button, el, field, fill, form, heading, notice, save, table } from "./dom.js";

const when = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
const MOST_ROWS = 300;

export function auditView(me) {
  const outcome = el("div");
  const id = el("input", { required: true, placeholder: "acme/nda.pdf" });
  const [from, to] = [0, 1].map(() => el("input", { type: "date" }));
  const look = async () => {
    const period = { document: id.value.trim(), from: from.value, to: to.value };
    const readers = { ...period, from: period.from || "1970-01-01" };
    const shown = { ...period, questions: me.roles.includes("question-auditor") };
    const [who, disclosures] = await Promise.all([get("/v1/audit/who", readers), get("/v1/audit/disclosures", shown)]);
    const why = el("div", { "aria-live": "polite" });
    const explain = (user, from) => explanation({ document: period.document, user, from }, why);
    const user = el("input", { required: true });
    const line = el("div", { class: "line" }, field("User", user), el("button", { class: "quiet" }, "Explain now"));
    fill(
      outcome,
      panel("Who could read it", exporter("who", readers), timeline(who.spans, period, explain)),
      panel("Why", null, form(why, () => explain(user.value.trim()), line), why),
      panel("Who was shown it", exporter("disclosures", shown), shownTable(disclosures, shown.questions)),
    );
  };
  const fields = el("div", { class: "line" }, field("Document id", id), field("From", from), field("To", to), el("button", { class: "primary" }, "Look up"));
  const lead = "From the permission log and the query log. Times are UTC.";
  return el("section", { class: "wide" }, heading("Audit", lead), form(outcome, look, fields), outcome);
}

const panel = (title, action, ...content) => el("section", { class: "card" }, el("header", {}, el("h2", {}, title), action), content);

const exporter = (tool, query) =>
  button("Export CSV", ({ target }) =>
    request(`/v1/audit/${tool}`, { query, accept: "text/csv" }).then(
      async (reply) => save(await reply.blob(), `${tool}.csv`),
      (error) => target.after(notice(error.message, "error")),
    ),
  );

function timeline(spans, { from, to }, explain) {
  const people = Object.entries(spans);
  if (!people.length) return notice("Nobody could read it in this period. If you expected someone, check the id.");
  const first = from ? Date.parse(from) : people.reduce((least, [, [span]]) => Math.min(least, Date.parse(span.since_time)), Infinity);
  const last = Math.min(to ? Date.parse(to) + 86_400_000 : Infinity, Date.now());
  const share = (time) => 100 * Math.min(Math.max((Date.parse(time) - first) / Math.max(last - first, 1), 0), 1);
  const row = ([principal, held]) => {
    const user = principal.replace(/^user:/, ""), name = principal === "everyone" ? "Anyone else" : user;
    const bar = ({ since_time, until, until_time }) => {
      const label = `${name}, from ${when(since_time)} ${until_time ? `until ${when(until_time)}` : "and still"}`;
      const node = button("", () => explain(user, since_time), { class: until === null ? "span" : "span ended", "aria-label": label, title: label });
      node.style.left = `min(${share(since_time)}%, 100% - 24px)`;
      node.style.width = `${(until_time ? share(until_time) : 100) - share(since_time)}%`;
      return node;
    };
    return el("li", {}, el("span", {}, name), el("div", { class: "track" }, held.map(bar)));
  };
  return [
    el("ul", { class: "timeline" }, people.slice(0, MOST_ROWS).map(row)),
    el("div", { class: "axis" }, el("span", {}, when(first)), el("span", {}, when(last))),
    el("p", { class: "facts" }, "A solid bar still holds, and a striped one has ended. Choose a bar to see why."),
    people.length > MOST_ROWS && notice(`This shows ${MOST_ROWS} of ${people.length} readers. The export has them all.`),
  ];
}

async function explanation(query, place) {
  try {
    const { verdict, offset, because } = await get("/v1/audit/explain", query);
    const whom = ({ principals, matter, until }) => (until ? `${principals.join(", ")}, until ${when(until)}` : principals.join(", ") || matter);
    const row = (event) => [when(event.time), event.op ?? "unreadable", event.target, whom(event), event.actor, event.reason];
    const events = rows("The events", ["Time", "Change", "On", "For", "By", "Reason"], because.map(row));
    fill(place, el("p", {}, el("strong", {}, `${query.user}: ${verdict}`), `, as of offset ${offset} of the log.`), because.length > 0 && events);
  } catch (error) {
    fill(place, notice(error.message, "error"));
  }
}

function shownTable({ disclosures, next }, withQuestions) {
  if (!disclosures.length) return notice("Nobody was shown it in this period.");
  const extent = (shown) => shown.map(({ start, end }) => (end ? `${start}–${end}` : "title and summary")).join(", ");
  const revision = (shown) => shown.find((each) => each.revision)?.revision;
  const row = (each) => [when(each.time), each.user, each.route, extent(each.shown), revision(each.shown), ...(withQuestions ? [each.question] : [])];
  const columns = ["Time", "User", "How", "Characters", "Revision", ...(withQuestions ? ["Question"] : [])];
  return [rows("Disclosures", columns, disclosures.map(row)), next && notice("There are more. The export has them all.")];
}

const rows = (label, columns, lines) =>
  table(label, columns, el("tbody", {}, lines.map((cells) => el("tr", {}, cells.map((text) => el("td", {}, text))))));
