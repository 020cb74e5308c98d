"""Ten asks a second against a scripted language model: 1 s to its first token, and then 50 tokens a second.

PRIVITY_LLM_URL=http://127.0.0.1:8499/v1 privity up; python -m benchmarks.language_model.load FOLDER
"""

import asyncio
import json
import sys
import threading
from pathlib import Path

from aiohttp import web

from benchmarks.support.corpus import labels
from benchmarks.support.timing import load, percentiles, summary


async def complete(request: web.Request) -> web.StreamResponse:
    """Its answer is three sentences of twenty words, taken from the passages."""
    body = await request.json()
    await asyncio.sleep(1)
    if not body["stream"]:
        return web.json_response({"choices": [{"message": {"content": "YES"}}]})
    reply = web.StreamResponse()
    await reply.prepare(request)
    for passage in (json.loads(body["messages"][1]["content"])["passages"] * 3)[:3]:
        words = [word for word in passage["text"].split() if word.isalpha() and word.islower()][:20]
        for word in ("The", *words, f"[{passage['number']}]."):
            await reply.write(
                f"data: {json.dumps({'choices': [{'delta': {'content': f'{word} '}}]})}\n\n".encode()
            )
            await asyncio.sleep(1 / 50)
    await reply.write(b"data: [DONE]\n\n")
    return reply


def serve() -> None:
    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, host="127.0.0.1", port=8499, handle_signals=False, print=None, access_log=None)


if __name__ == "__main__":
    threading.Thread(target=serve, daemon=True).start()
    bodies = [{"question": each.question, "stream": True} for each in labels(Path(sys.argv[1]), 600)]
    replies = load("/v1/ask", bodies, 10, 60)
    print(summary(replies), "; first sentence", percentiles([each.first for each in replies]))
    print(
        f"{sum(b'llm' in each.body.rpartition(b'degraded')[2][:40] for each in replies)} fell back to quotes"
    )
