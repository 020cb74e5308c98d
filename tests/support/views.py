"""A view that is folded from events directly, without Kafka."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from processors.access.following.fold import ViewWriter
from processors.access.gate import Gate
from processors.access.view import View
from processors.audit.who_and_why import AccessAudit
from schemas.events.permissions import PermissionChange
from schemas.model.access import DEFAULT_SCOPES, Asker
from schemas.times import milliseconds, now, parse_time
from topics.declarations import PERMISSION_CHANGES
from topics.reader import Record


class Folding:
    def __init__(self, view):
        self.view, self.fold = view, ViewWriter(view)
        self.gate = Gate(self)

    @property
    def now(self):
        return self.view.position - 1

    def write(self, key, value, time="2026-01-01", headers=None):
        offset = self.view.position
        record = Record(0, offset, int(parse_time(time).timestamp() * 1000), key, value, headers)
        self.fold.apply([record], lambda: offset + 1)
        return offset

    def send(self, fields, time="2026-01-01"):
        event = PermissionChange(**{"event_id": f"e{self.view.position}"} | fields)
        return self.write(event.key.encode(), PERMISSION_CHANGES.codec.encode(event), time)

    def change(self, op, target, *principals, time="2026-01-01", **fields):
        return self.send({"op": op, "target": target, "principals": principals} | fields, time)

    def clearance(self, user, tenant="default", time=None):
        moment = self.view.last_ending([tenant], now() if time is None else milliseconds(parse_time(time)))
        return self.gate.clearance_at(Asker(tenant, user), DEFAULT_SCOPES, self.now, moment)

    def inquiry(self, tenant="default"):
        return AccessAudit(self.view, tenant, self.now)


@contextmanager
def folding():
    with tempfile.TemporaryDirectory() as folder:
        view = View(Path(folder), "test")
        try:
            yield Folding(view)
        finally:
            view.close()
