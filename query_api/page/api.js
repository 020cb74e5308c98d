// The HTTP API, as the signed-in user.

import { signOut, token } from "./session.js";

export async function request(path, { body, query = {}, accept, signal, method = body ? "POST" : "GET" } = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const headers = { Authorization: `Bearer ${token()}`, Accept: accept ?? "*/*" };
  if (body) headers["Content-Type"] = "application/json";
  const options = { method, headers, body: body && JSON.stringify(body), signal };
  const reply = await fetch(`${path}?${new URLSearchParams(given)}`, options).catch(() => {
    throw new Error("Privity does not answer. Check your connection, and try again.");
  });
  if (reply.ok) return reply;
  const { detail = `The server answered ${reply.status}.` } = await reply.json().catch(() => ({}));
  if (reply.status === 401) signOut(detail);
  throw Object.assign(new Error(detail), { status: reply.status });
}

export const get = async (path, query) => (await request(path, { query })).json();
export const post = async (path, body) => (await request(path, { body })).json();

// Yields [name, data] for each server-sent event.
export async function* events(path, body, signal) {
  const reader = (await request(path, { body, signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const frames = (unread + piece.value).split("\n\n");
    unread = frames.pop();
    for (const frame of frames) {
      const [, name, data] = frame.match(/^event: (.*)\ndata: (.*)$/);
      if (name === "error") throw new Error(JSON.parse(data).detail);
      yield [name, JSON.parse(data)];
    }
  }
}
