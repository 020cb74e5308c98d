// Signs the user in, and switches between the sections.

import { get } from "./api.js";
import { askView } from "./ask.js";
import { auditView } from "./audit.js";
import { button, el, fill, heading, notice } from "./dom.js";
import { closeReader } from "./reader.js";
import { reviewView } from "./review.js";
import { searchView } from "./search.js";
import { arrive, leaveForProvider, signOut, token } from "./session.js";

const [view, tabs, account] = ["view", "tabs", "account"].map((id) => document.getElementById(id));

async function signInView(problem) {
  const provider = await (await fetch("/sign-in")).json();
  const how = provider.endpoint
    ? button("Sign in with your firm's account", () => leaveForProvider(provider), { class: "primary" })
    : el("p", {}, "Open the link that ", el("code", {}, "privity token YOUR_NAME --link"), " prints.");
  const trouble = problem || provider.detail;
  const lead = "Cited answers from the documents that you may read.";
  fill(view, el("section", { class: "welcome" }, heading("Sign in to Privity", lead), trouble && notice(trouble, "error"), how));
}

async function emptiness(me) {
  if (me.suspended) return notice("Your access is suspended. Ask your compliance team to reinstate it.", "warning");
  const { any } = await get("/v1/cards/any");
  const advice = "Ask your compliance team for access to a matter, or add files with “privity publish FOLDER --allow";
  return !any && notice(`There are no documents that you can read yet. ${advice} user:${me.user}”.`);
}

async function workspace() {
  const me = await get("/v1/me");
  const sections = { Ask: askView(), Search: searchView(), Review: reviewView() };
  if (me.roles.includes("auditor")) sections.Audit = auditView(me);
  const empty = await emptiness(me);
  const show = () => {
    const wanted = Object.keys(sections).find((name) => `#${name.toLowerCase()}` === location.hash) ?? "Ask";
    const link = (name) => el("a", { href: `#${name.toLowerCase()}`, "aria-current": name === wanted && "page" }, name);
    fill(tabs, Object.keys(sections).map(link));
    closeReader();
    fill(view, wanted !== "Audit" && empty, sections[wanted]);
    document.title = `${wanted} · Privity`;
    view.querySelector("textarea, input").focus();
  };
  fill(account, el("span", {}, me.user), button("Sign out", () => signOut()));
  addEventListener("hashchange", show);
  show();
}

// A sign-in link that is opened in a tab which already shows the page changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

try {
  const problem = await arrive();
  await (token() ? workspace() : signInView(problem));
} catch (error) {
  fill(view, heading("Privity cannot start", "Reload the page in a moment."), notice(error.message, "error"));
}
