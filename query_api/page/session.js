// Signing in: by a link from the local stack, or by OIDC's code flow with PKCE. The token lasts as long as the tab.

export const token = () => sessionStorage.getItem("token");
const home = () => `${location.origin}/`;

export function signOut(reason = "") {
  sessionStorage.removeItem("token");
  sessionStorage.setItem("reason", reason);
  location.replace(home());
}

// Takes a token or a code out of the address, and returns what went wrong, if anything did.
export async function arrive() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  const answer = new URLSearchParams(location.search);
  const [reason, state, verifier] = ["reason", "state", "verifier"].map(taken);
  if (linked || location.search) history.replaceState(null, "", home());
  if (linked) sessionStorage.setItem("token", linked);
  if (answer.has("error")) return `Your identity provider refused the sign-in (${answer.get("error")}).`;
  if (!answer.has("code")) return reason;
  if (!state || answer.get("state") !== state) return "That sign-in was not started here. Sign in again.";
  const body = JSON.stringify({ code: answer.get("code"), code_verifier: verifier, redirect_uri: home() });
  const reply = await fetch("/sign-in", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const result = await reply.json();
  if (reply.ok) sessionStorage.setItem("token", result.token);
  return result.detail;
}

export async function leaveForProvider({ endpoint, client_id, scope }) {
  const [state, verifier] = [0, 1].map(() => base64url(crypto.getRandomValues(new Uint8Array(32))));
  sessionStorage.setItem("state", state);
  sessionStorage.setItem("verifier", verifier);
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const asked = { response_type: "code", client_id, scope, state, redirect_uri: home() };
  const proof = { code_challenge: base64url(new Uint8Array(hash)), code_challenge_method: "S256" };
  const url = new URL(endpoint);
  for (const pair of Object.entries({ ...asked, ...proof })) url.searchParams.set(...pair);
  location.assign(url);
}

function taken(name) {
  const value = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  return value;
}

const base64url = (bytes) =>
  btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
