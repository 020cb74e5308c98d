// A conversation: questions, streamed answers, and their sources.

import { events, request } from "./api.js";
import { cautions, copyButton, place, validityMark } from "./citations.js";
import { announce, button, el, fill, form, heading, notice } from "./dom.js";
import { answerText, closeReader, openReader, withCitations } from "./reader.js";

const NEXT_STEPS =
  "Try the words that the contract would use, name a party, or look through Search. " +
  "If you expected a document that is not here, ask your compliance team for access.";

export function askView() {
  let conversation = null;
  const thread = el("div", { class: "thread" });
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  };
  const box = el("textarea", { rows: 2, dir: "auto", required: true, maxlength: 4000, "aria-label": "Your question", onkeydown });
  const again = button("New conversation", () => reset(), { hidden: true });
  const reset = () => {
    conversation = null;
    closeReader();
    fill(thread);
    again.hidden = true;
    box.placeholder = "How long does our NDA with Acme last?";
    box.focus();
  };
  const ask = async () => {
    const question = box.value.trim();
    const answer = el("div", { class: "answer" }, el("p", { class: "waiting" }, "Reading…"));
    const turn = el("article", { class: "turn" }, el("h2", { dir: "auto" }, question), answer);
    thread.append(turn);
    box.value = "";
    turn.scrollIntoView({ block: "start" });
    try {
      conversation = await streamed({ question, conversation, stream: true }, answer);
      box.placeholder = "Ask a follow-up";
    } catch (error) {
      if (error.status === 404) conversation = null;
      fill(answer, notice(error.message, "error"));
      box.value ||= question;
    }
    again.hidden = false;
    turn.scrollIntoView({ block: "start" });
  };
  const actions = el("div", { class: "actions" }, again, el("button", { class: "primary" }, "Ask"));
  const composer = form(thread, ask, box, actions);
  composer.className = "composer";
  reset();
  const lead = "Answers cite the clause, and come only from documents that you may read now.";
  return el("section", { class: "column" }, heading("Ask your documents", lead), thread, composer);
}

async function streamed(body, answer) {
  const lines = [], citations = [];
  for await (const [name, data] of events("/v1/ask", body)) {
    if (name === "done") {
      fill(answer, finished(body.question, data));
      announce(data.answer);
      return data.conversation;
    }
    data.numbers.forEach((number, at) => (citations[number - 1] = data.citations[at]));
    lines.push(data.text);
    fill(answer, el("div", { class: "prose" }, withCitations(lines.join("\n"), citations)), el("p", { class: "waiting" }, "Writing…"));
  }
  throw new Error("The answer was cut off. Ask again.");
}

function finished(question, reply) {
  const source = (citation, at) =>
    el(
      "li",
      {},
      el(
        "button",
        { type: "button", class: "source", onclick: () => openReader(citation) },
        el("span", { class: "number" }, at + 1),
        el("span", {}, el("strong", {}, citation.title), " ", place(citation), el("small", {}, citation.document)),
      ),
      copyButton(citation),
      validityMark(citation, openReader),
    );
  // A long list cites only its first matches in the answer.
  const cited = reply.documents?.map(({ citation }) => citation) ?? reply.citations;
  const found = reply.status !== "not_found";
  return [
    found ? answerText(reply) : el("p", { class: "absent" }, el("strong", {}, "Not found. "), reply.answer),
    cautions(reply),
    found ? el("ol", { class: "sources" }, cited.map(source)) : el("p", { class: "lead" }, NEXT_STEPS),
    verdict(question),
  ];
}

function verdict(question) {
  const mark = (right) => () =>
    request("/v1/feedback", { body: { question, right } }).then(
      () => fill(row, `Marked ${right ? "right" : "wrong"}. Thank you.`),
      (error) => row.append(notice(error.message, "error")),
    );
  const row = el("div", { class: "verdict", "aria-live": "polite" }, "Was this right?", button("Right", mark(true)), button("Wrong", mark(false)));
  return row;
}
