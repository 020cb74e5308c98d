"""Written answers from a capable model that is not on this machine, whose replies are given again by a server.

PRIVITY_LLM_URL=http://127.0.0.1:8499/v1 privity up; python -m benchmarks.language_model.replay WORK ESTATE...

Each run writes the prompts that have no reply yet to WORK/prompts.jsonl. Have a model that sees nothing else answer
them, as lines of {"id", "reply"} in WORK/replies*.jsonl. The first run gives the questions' prompts, the second those
that check each sentence, and the third the figures. WORK/answers.jsonl then holds each answer, to be judged.
"""

import asyncio
import hashlib
import json
import sys
import threading
from pathlib import Path

from aiohttp import web

from benchmarks.support.corpus import tenant_of
from benchmarks.support.timing import reader
from privity.evaluation.estates import measures, put_to, read_estate
from privity.evaluation.scoring import DocumentTexts


class Recording:
    def __init__(self, work: Path) -> None:
        lines = (
            line for path in sorted(work.glob("replies*.jsonl")) for line in path.read_text().splitlines()
        )
        self.replies = {each["id"]: each["reply"] for each in map(json.loads, lines)}
        self.unanswered, self.last_written = {}, None

    async def complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        system, user = (each["content"] for each in body["messages"])
        key = hashlib.sha256(f"{system}{user}".encode()).hexdigest()[:10]
        if key not in self.replies:
            self.unanswered[key] = {"id": key, "system": system, "user": user}
        if not body["stream"]:
            return web.json_response({"choices": [{"message": {"content": self.replies.get(key, "YES")}}]})
        self.last_written = self.replies.get(key, "NOT FOUND")
        chunk = {"choices": [{"delta": {"content": self.last_written}, "finish_reason": "stop"}]}
        return web.Response(text=f"data: {json.dumps(chunk)}\n\n", content_type="text/event-stream")

    def serve(self) -> None:
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self.complete)
        web.run_app(
            app, host="127.0.0.1", port=8499, handle_signals=False, print=None, loop=asyncio.new_event_loop()
        )


def main(work: Path, *estates: Path) -> None:
    recording, outcomes, answers = Recording(work), [], []
    threading.Thread(target=recording.serve, daemon=True).start()
    for estate in estates:
        with reader(tenant=tenant_of(estate)) as client:
            texts = DocumentTexts(client)
            for each in (each for each in read_estate(estate / "questions.jsonl") if each.is_single_fact):
                recording.last_written = None
                outcomes.append(put_to(client, texts, each, ""))
                reply = outcomes[-1].reply
                found = {
                    "written": recording.last_written,
                    "status": reply["status"],
                    "answer": reply["answer"],
                }
                answers.append(
                    each.model_dump(include={"question", "after", "quote"})
                    | found
                    | {"shown": outcomes[-1].is_shown}
                )
    for name, rows in (("prompts", recording.unanswered.values()), ("answers", answers)):
        (work / f"{name}.jsonl").write_text(
            "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
        )
    print(
        f"{len(recording.unanswered)} prompts need a reply." if recording.unanswered else measures(outcomes)
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
