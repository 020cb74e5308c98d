"""Signs what Privity hands to others and must recognise later, such as snapshots and a review's rows."""

import hmac
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Signer:
    key: bytes = field(repr=False)

    def sign(self, purpose: str, *parts: str) -> str:
        """Returns a signature, in hex, that is good for this purpose alone."""
        message = b"".join(b"%d:%b" % (len(each), each) for each in map(_encoded, (purpose, *parts)))
        return hmac.new(self.key, message, "sha256").hexdigest()

    def has_signed(self, signature: str, purpose: str, *parts: str) -> bool:
        return hmac.compare_digest(_encoded(signature), self.sign(purpose, *parts).encode())


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
