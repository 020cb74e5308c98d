"""Finds whose a record of the permission log is, even when it cannot be read, so that its fault stays there."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product

from schemas.names import canonical_name, canonical_tenant
from topics.declarations import PERMISSION_CHANGES
from topics.encoding import UnreadableMessageError
from topics.reader import Record
from topics.sources.framing import NO_SCHEMA, avro_string, has_string, key_text, named_outside, schema_id_of
from topics.sources.translator import stated_fields

# The tenant of a record that bears on several, or that names none and so might be anyone's.
ALL_TENANTS = ""
# The target of an unreadable record that may have changed anything in its tenant.
WHOLE_TENANT = ""

_CLOSABLE = ("document", "matter", "user")


def by_tenant(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Groups the records as `tenant_of` says. Every tenant's reads wait for this, so a run of one's is quick."""
    groups, run = dict[str, list[Record]](), list[Record]()
    in_key = in_value = b""
    for record in records:
        key, value = record.key, record.value
        # The tenant follows the event's id, whose length is in the first byte if it is below 64.
        if not (
            in_value
            and (key is None or key.startswith(in_key))
            and not record.headers
            and value
            and (at := PERMISSION_CHANGES.codec.body_start(value))
            and len(value) > at
            and not value[at] & 0x81
            and value.startswith(in_value, at := at + 1 + (value[at] >> 1))
            and len(value) > at + len(in_value)
            and not value[at + len(in_value)] & 0x81
        ):
            run = groups.setdefault(tenant := tenant_of(record), [])
            name = tenant.encode()
            in_key, in_value = name + b"/", bytes([2 * len(name)]) + name if 0 < len(name) < 64 else b""
        run.append(record)
    return groups


def tenant_of(record: Record) -> str:
    """Returns the one tenant that the record can bear on, or `ALL_TENANTS`. It seldom has to decode it."""
    tenants = {tenant for tenant, _ in _claims(record)}
    if len(tenants) == 1:
        return tenants.pop()
    try:
        return PERMISSION_CHANGES.codec.decode(record.translated()).tenant
    except UnreadableMessageError:
        return ALL_TENANTS


def can_wait_alone(record: Record) -> bool:
    """Returns whether the tenant of a record can be told while its writer's schema cannot be had.

    The name in its key or header must be among its bytes too, or it might be another tenant's revocation.
    """
    names = {name for name, _ in named_outside(record)}
    if schema_id_of(record) == NO_SCHEMA or len(names) != 1:
        return False
    name = names.pop()
    return _tenant(name) is not None and has_string(record.value or b"", name)


def closed_by(record: Record, is_tenant: Callable[[str], bool]) -> dict[str, str]:
    """Returns, by tenant, the target that an unreadable record closes."""
    claims = set(_claims(record))
    tenants = {tenant for tenant, _ in claims}
    if len(tenants) == 1:
        targets = {_closable(target) for _, target in claims if target is not None}
        return {tenants.pop(): targets.pop() if len(targets) == 1 else WHOLE_TENANT}
    # A key of another form may be a bare path, whose first folder is no tenant.
    if not tenants and (first := _tenant(key_text(record.key).partition(b"/")[0])) and is_tenant(first):
        tenants = {first}
    return dict.fromkeys(tenants or [ALL_TENANTS], WHOLE_TENANT)


def keyed_tenant(key: bytes | None) -> str | None:
    """Returns the tenant of a key that is a well-formed `tenant/target`."""
    try:
        tenant, target = key_text(key).decode().split("/", 1)
        canonical_name(target, (*_CLOSABLE, "group"))
        return canonical_tenant(tenant)
    except ValueError:
        return None


def _claims(record: Record) -> Iterator[tuple[str, bytes | None]]:
    """Yields the tenant, and the target if there is one, that the key, the value and each header names."""
    own = _avro_claim(record.value)
    for name, target in (*named_outside(record), *([own] if own else _stated_claims(record))):
        if tenant := _tenant(name):
            yield tenant, target


def _avro_claim(value: bytes | None) -> tuple[bytes, bytes | None] | None:
    """Reads the first fields, which are the event's id, the tenant, the op and the target."""
    if not value or not (start := PERMISSION_CHANGES.codec.body_start(value)):
        return None
    try:
        tenant, at = avro_string(value, avro_string(value, start)[1])
        if value[at] & 0x81:  # No op is written so, and what came before it is not to be trusted either.
            return None
    except IndexError:
        return None
    try:
        return tenant, avro_string(value, at + 1)[0]
    except IndexError:
        return tenant, None


def _stated_claims(record: Record) -> list[tuple[bytes, bytes | None]]:
    """Reads a value in another framing. A field that is given twice may have been meant either way."""
    fields = [(name, text.encode(errors="surrogatepass")) for name, text in stated_fields(record)]
    targets: list[bytes | None] = [text for name, text in fields if name == "target"]
    tenants = [text for name, text in fields if name == "tenant"] or [e for e, _ in named_outside(record)]
    # Two targets close as much as any number do.
    return list(product(tenants, list(dict.fromkeys(targets))[:2] or [None]))


@lru_cache(4096)
def _tenant(name: bytes) -> str | None:
    try:
        return canonical_tenant(name.decode())
    except ValueError:
        return None


def _closable(target: bytes) -> str:
    """Returns what to close. For a group it is the tenant, since the record might have put anyone behind a wall."""
    try:
        return canonical_name(target.decode(), _CLOSABLE)
    except ValueError:
        return WHOLE_TENANT
