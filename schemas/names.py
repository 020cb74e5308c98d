"""Puts ids, principals and resources in the one spelling in which they are compared."""

import hashlib
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

MAX_ID_BYTES = 512
EVERYONE = "everyone"
DEFAULT_TENANT = "default"
PUBLIC_TENANT = "public"


def canonical_id(text: str) -> str:
    name = unicodedata.normalize("NFC", text)
    if not 0 < len(name.encode()) <= MAX_ID_BYTES:
        raise ValueError(f"an id has 1 to {MAX_ID_BYTES} bytes, and this one has {len(name.encode())}")
    return name


def canonical_tenant(text: str) -> str:
    if "/" in text:
        raise ValueError("a tenant's name cannot hold a slash, which ends the tenant in a message key")
    return canonical_id(text)


def canonical_user(text: str) -> str:
    # Not casefold(), which would make Strauß and Strauss one person.
    return canonical_id(text.lower())


def canonical_name(text: str, kinds: tuple[str, ...]) -> str:
    """Spells a `kind:ID` name, whose kind must be one of `kinds`."""
    if text == EVERYONE and EVERYONE in kinds:
        return text
    kind, colon, name = text.partition(":")
    if not colon or kind == EVERYONE or kind not in kinds:
        forms = " or ".join(kind if kind == EVERYONE else f"{kind}:ID" for kind in kinds)
        raise ValueError(f"{text[:80]!r} must be {forms}")
    if kind in ("document", "matter"):
        return f"{kind}:{canonical_id(name)}"
    if name != name.strip():
        # A deny of "user: bob" would look as if it had worked.
        raise ValueError(f"{text[:80]!r} has white space around its id")
    return f"{kind}:{canonical_user(name)}"


def canonical_principal(text: str) -> str:
    return canonical_name(text, ("user", "group", EVERYONE))


def loose_spelling(name: str) -> str:
    """Returns the name without letter case, spaces or invisible characters, which people do not tell apart."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in plain if each.isprintable() and not each.isspace())


def digest(*parts: str) -> bytes:
    """Returns sixteen bytes that no other sequence of parts shares."""
    joined = "".join([f"{len(part)}:{part}" for part in parts])
    return hashlib.blake2b(joined.encode(), digest_size=16).digest()


def hash63(*parts: str) -> int:
    """Returns a name as a 63-bit number. The indexes filter on these, so no user's text enters a filter."""
    return int.from_bytes(digest(*parts)[:8]) >> 1


def document_key(tenant: str, document: str) -> str:
    """Returns a document's name in the stores, whose own limits on names are tighter than ours."""
    return digest(tenant, document).hex()


Id = Annotated[str, AfterValidator(canonical_id)]
Tenant = Annotated[str, AfterValidator(canonical_tenant)]
Principal = Annotated[str, AfterValidator(canonical_principal)]
# A document's tenant and id.
Address = tuple[str, str]
