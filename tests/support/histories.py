"""Random permission histories, and an oracle for them that shares no code with the product."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

TENANTS = ("north", "south")
USERS = ("ana", "ben", "cy")
DOCUMENTS = ("d1", "d2")
MATTERS = ("m1", "m2")
_MEMBERS = (*(f"user:{user}" for user in USERS), "group:g1", "group:g2", "group:g3")
_RESOURCES = (*(f"document:{name}" for name in DOCUMENTS), *(f"matter:{name}" for name in MATTERS))
_START = datetime(2026, 1, 1, tzinfo=UTC)


def second(number):
    """The tests write event number N at second 2N, so that an `until` falls on an event or between two."""
    return (_START + timedelta(seconds=number)).strftime("%Y-%m-%dT%H:%M:%SZ")


def _events(ops, targets, principals=None, **more):
    # Few ids and mostly one tenant, so that events repeat and bear on each other.
    return st.fixed_dictionaries(
        {
            "event_id": st.sampled_from("abc"),
            "tenant": st.sampled_from((TENANTS[0], TENANTS[0], *TENANTS)),
            "op": st.sampled_from(ops),
            "target": st.sampled_from(targets),
            "principals": st.just(()) if principals is None else principals,
        }
        | more
    )


def _some(names, least):
    return st.lists(st.sampled_from(names), min_size=least, max_size=3, unique=True)


_ANYONE = (*_MEMBERS, "everyone")
EVENTS = st.one_of(
    _events(["grant"], _RESOURCES, _some(_ANYONE, 1)),
    _events(["grant", "revoke", "deny", "undeny"], _RESOURCES, _some(_ANYONE, 1)),
    _events(["set", "set_deny", "restrict", "unrestrict"], _RESOURCES, _some(_ANYONE, 0)),
    _events(["add_member", "add_member", "remove_member", "set"], _MEMBERS[3:], _some(_MEMBERS, 1)),
    _events(["move"], _RESOURCES[:2], matter=st.sampled_from((*MATTERS, None))),
    _events(["suspend", "reinstate", "reinstate"], _MEMBERS[:3]),
)
_UNTIL = st.integers(0, 64).map(second)
_SCIM = {"scim_id": st.sampled_from("xy")}
_HOLDS = st.one_of(
    _events(["hold", "hold", "release"], _RESOURCES, case=st.sampled_from((None, "c"))),
    _events(["move"], _RESOURCES[:2], matter=st.sampled_from((*MATTERS, None))),
    _events(["rename"], _RESOURCES[:2], former=st.tuples(st.sampled_from((*DOCUMENTS, "d3")))),
)
_ENDING = st.one_of(
    _events(["grant"], _RESOURCES, _some(_ANYONE, 1), until=_UNTIL),
    _events(["add_member"], _MEMBERS[3:], _some(_MEMBERS, 1), until=_UNTIL),
)
_PROVISION = {"detail": st.just("{}"), "event_id": st.uuids().map(str)}
_DIRECTORY = st.one_of(
    _events(["provision"] * 4 + ["deprovision"], _MEMBERS[:3], **_SCIM, **_PROVISION),
    _events(["provision"] * 3 + ["deprovision"], _MEMBERS[3:], scim_id=st.sampled_from("ggx"), **_PROVISION),
    _events(["suspend", "reinstate", "reinstate", "reinstate"], _MEMBERS[:3], **_SCIM),
)
# Each theme is dense enough by itself for its events to bear on each other.
THEMES = {"lists": (), "until": (_ENDING,), "directory": (_DIRECTORY,) * 3, "holds": (_HOLDS,) * 4}
# Few random events of a directory would matter without these, which give each kind of list something to lose.
_FIRM = [
    {"event_id": "firm", "tenant": TENANTS[0], "op": op, "target": target, "principals": names} | more
    for op, target, names, more in [
        ("grant", "document:d1", ["everyone"], {}),
        ("grant", "document:d2", ["user:ana", "group:g2"], {"until": second(50)}),
        ("deny", "document:d1", ["user:ben", "group:g1"], {}),
        ("add_member", "group:g1", ["user:ana"], {}),
        ("add_member", "group:g2", ["user:cy"], {}),
        ("provision", "user:ana", [], {"scim_id": "x", "detail": "{}"}),
        ("provision", "group:g1", [], {"scim_id": "g", "detail": "{}"}),
    ]
]


@st.composite
def histories(draw, themes=("lists",)):
    theme = draw(st.sampled_from(themes))
    kinds = st.sampled_from((EVENTS, *THEMES[theme]))
    events = draw(st.lists(kinds.flatmap(lambda kind: kind), min_size=8, max_size=30))
    if theme == "directory":
        events = _FIRM + [event | {"tenant": TENANTS[0]} for event in events[:24]]
    for repeated in draw(st.lists(st.sampled_from(events), max_size=4)):
        events.insert(draw(st.integers(0, len(events))), repeated)
    return events


class Oracle:
    """One tenant's permissions, kept in the plainest way."""

    def __init__(self):
        # By target and kind, each name with its `until`.
        self.lists, self.restricted, self.matters = defaultdict(dict), set(), {}
        self.seen, self.revoked = set(), set()
        self.names, self.ever_named, self.renamed = {}, set(), {}
        # By resource and case, the documents that each hold has caught.
        self.holds, self.links = {}, []

    def apply(self, event):
        """Returns whether it was applied."""
        op, target, scim_id = event["op"], event["target"], event.get("scim_id")
        content = map(event.get, ("event_id", "matter", "until", "case", "former", "scim_id", "offset"))
        identity = (op, target, frozenset(event.get("principals", ())), *content)
        if identity in self.seen and op not in ("revoke", "deny", "suspend", "hold"):
            return False
        self.seen.add(identity)
        if op == "provision":
            return self._provision(scim_id, target)
        if scim_id and self.names.get(scim_id, "")[:4] != target[:4]:
            return False
        target = self.names[scim_id] if scim_id else self.renamed.get(target, target)
        names = {self.renamed.get(name, name): event.get("until") for name in event.get("principals", ())}
        key = (target, "deny" if "deny" in op else "restriction" if "restrict" in op else "in")
        before = set(self.lists[key])
        if op in ("grant", "deny", "add_member"):
            self.lists[key] |= names
        elif op in ("revoke", "undeny", "remove_member"):
            self.lists[key] = {name: end for name, end in self.lists[key].items() if name not in names}
        elif op in ("set", "set_deny", "restrict", "unrestrict"):
            self.lists[key] = {} if op == "unrestrict" else names
            if "restrict" in op:
                (self.restricted.add if op == "restrict" else self.restricted.discard)(target)
        elif op == "move":
            self.matters[target] = event["matter"]
        elif op == "suspend":
            self.lists[target, "suspended"]["scim" if scim_id else "hand"] = None
        elif op == "reinstate":
            for by in ("scim",) if scim_id else ("scim", "hand"):
                self.lists[target, "suspended"].pop(by, None)
        elif op == "hold":
            self.holds.setdefault((target, event["case"]), set())
        elif op == "release":
            self.holds.pop((target, event["case"]), None)
        elif op == "rename":
            self.links.append({target, *(f"document:{name}" for name in event["former"])})
        else:
            former = sorted(old for old, new in self.renamed.items() if new == target)
            for name in (*former, target):
                self._retire(name)
            for name in former if target.startswith("group:") else ():
                self.lists[name, "in"][target] = None
            del self.names[scim_id]
        if key[1] == "in":
            self.revoked |= {(target, name) for name in before - set(self.lists[key])}
        for (resource, _), caught in self.holds.items():
            caught |= {
                resource,
                *(name for name, matter in self.matters.items() if f"matter:{matter}" == resource),
            }
        return True

    def _provision(self, scim_id, name):
        old = self.names.get(scim_id)
        if old == name:
            return True
        if name in self.names.values() or (old and old[:4] != name[:4]):
            return False
        if old and self.renamed.get(name) == old:
            del self.renamed[name]
        elif name in self.ever_named:
            self._retire(name)
            members = self.lists.pop((name, "in"), {})
            for (_, kind), names in self.lists.items():
                if kind == "deny" and name in names:
                    names |= dict.fromkeys(members)
        self.names[scim_id] = name
        self.ever_named.add(name)
        if old:
            self.lists[name, "suspended"].pop("scim", None)
            for (target, kind), names in list(self.lists.items()):
                if old in names:
                    names[name] = names.pop(old)
                    self.revoked.add((target, old) if kind == "in" else None)
                elif kind == "in" and (target, old) in self.revoked and not target.startswith("group:"):
                    names.pop(name, None)
                    self.revoked.add((target, name))
            for kind in ("in", "suspended"):
                self.lists[name, kind] |= self.lists.pop((old, kind), {})
            self.renamed = {was: name if now == old else now for was, now in self.renamed.items()} | {
                old: name
            }
        return True

    def _retire(self, name):
        holder = self.renamed.pop(name, name)
        mine = self._principals(holder, "")
        self.lists[name, "suspended"] |= self.lists[holder, "suspended"]
        for (target, kind), names in self.lists.items():
            if kind == "deny" and mine & set(names):
                names[name] = None
            elif kind != "deny" and name in names:
                del names[name]
                self.revoked.add((target, name) if kind == "in" else None)
        if name.startswith("user:"):
            self.lists[name, "suspended"]["scim"] = None
        elif not any(kind == "deny" and name in names for (_, kind), names in self.lists.items()):
            self.lists[name, "in"] = {}

    def _on(self, target, kind, time):
        return {
            name for name, until in self.lists.get((target, kind), {}).items() if not until or time < until
        }

    def _principals(self, name, time):
        mine, before = {name}, None
        while mine != before:
            before = mine
            mine = mine | {
                t for t, _ in self.lists if t.startswith("group:") and self._on(t, "in", time) & mine
            }
        return mine

    def reads(self, user, document, time=""):
        mine, own = self._principals(f"user:{user}", time) | {"everyone"}, f"document:{document}"
        places = [own, *([f"matter:{self.matters[own]}"] if self.matters.get(own) else [])]
        return (
            not self._on(f"user:{user}", "suspended", time)
            and f"user:{user}" not in self.renamed
            and any(self._on(place, "in", time) & mine for place in places)
            and not any(self._on(place, "deny", time) & mine for place in places)
            and all(
                self._on(place, "restriction", time) & mine for place in places if place in self.restricted
            )
        )

    def held_by(self, document):
        """The resource and case of each hold that covers it."""
        ids = {f"document:{document}"}
        for _ in self.links:
            ids = ids.union(*(link for link in self.links if link & ids))
        return {hold for hold, caught in self.holds.items() if caught & ids}
