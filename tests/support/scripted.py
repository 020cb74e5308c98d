"""Servers that say what a test tells them to: a language model, and an identity provider."""

import base64
import hashlib
import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        # The product hangs up on a reply that it has given up on.
        with suppress(ConnectionError):
            self.server.script.serve(self, self.rfile.read(int(self.headers.get("content-length", 0))))

    do_POST = do_GET

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        headers |= {} if isinstance(body, bytes) else {"Content-Type": "application/json"}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(script):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, script.url = script, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield script
        server.shutdown()


class LanguageModel:
    """Each step of `script` is text to send, a function to call, or None to hang up."""

    def __init__(self):
        self.script, self.status, self.supports, self.prompts = [], 200, lambda claim: True, []

    def serve(self, http, body):
        request = json.loads(body)
        self.prompts.append(request["messages"])
        if not request["stream"]:
            verdict = "YES" if self.supports(json.loads(request["messages"][1]["content"])["claim"]) else "NO"
            return http.reply({"choices": [{"message": {"content": verdict}}]})
        http.reply(b"", self.status)
        for step in self.script:
            if step is None:
                return None
            text = step() if callable(step) else step
            for at in range(0, len(text or ""), 7):
                piece = {"choices": [{"delta": {"content": text[at : at + 7]}}]}
                http.wfile.write(f"data: {json.dumps(piece)}\n\n".encode())
        return http.wfile.write(b"data: [DONE]\n\n")


class IdentityProvider:
    """Signs in whoever `claims` describes, without asking."""

    def __init__(self):
        self.keys, self.claims, self._challenges = {}, {}, {}
        self.rotate()

    def rotate(self):
        self.key_id = f"key-{time.monotonic_ns()}"
        self.keys = {self.key_id: rsa.generate_private_key(65537, 2048)}

    def token(self, **claims):
        usual = {"iss": self.url, "aud": "privity", "exp": int(time.time()) + 600}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(given, self.keys[self.key_id], "RS256", {"kid": self.key_id})

    def serve(self, http, body):
        address = urlsplit(http.path)
        fields = dict(parse_qsl(address.query or body.decode()))
        if address.path == "/keys":
            public = jwt.algorithms.RSAAlgorithm.to_jwk
            keys = [public(key.public_key(), as_dict=True) | {"kid": name} for name, key in self.keys.items()]
            http.reply({"keys": keys})
        elif address.path == "/authorize":
            self._challenges["a-code"] = fields["code_challenge"]
            back = urlencode({"code": "a-code", "state": fields["state"]})
            http.reply(b"", 302, Location=f"{fields['redirect_uri']}?{back}")
        elif address.path == "/token":
            proof = base64.urlsafe_b64encode(hashlib.sha256(fields["code_verifier"].encode()).digest())
            proven = self._challenges.pop(fields["code"], None) == proof.decode().rstrip("=")
            http.reply({"access_token": self.token(**self.claims)} if proven else {"error": "invalid_grant"})
        else:
            paths = {"jwks_uri": "keys", "authorization_endpoint": "authorize", "token_endpoint": "token"}
            http.reply({name: f"{self.url}/{path}" for name, path in paths.items()})
