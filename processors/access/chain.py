"""The hash chain over a log's records, which lets an auditor prove that history is unchanged."""

import hashlib
import struct

from topics.reader import Record

START = bytes(32)


def extend(chain: bytes, record: Record) -> bytes:
    key, value = record.key or b"", record.value or b""
    place = struct.pack(">qqq", record.offset, record.time, len(key))
    return hashlib.sha256(b"".join((chain, place, key, value))).digest()
