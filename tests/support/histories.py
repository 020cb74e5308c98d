"""Random permission histories, and an oracle for them that shares no code with the product."""

from collections import defaultdict

from hypothesis import strategies as st

TENANTS = ("north", "south")
USERS = ("ana", "ben", "cy")
DOCUMENTS = ("d1", "d2")
MATTERS = ("m1", "m2")
_MEMBERS = (*(f"user:{user}" for user in USERS), "group:g1", "group:g2", "group:g3")
_RESOURCES = (*(f"document:{name}" for name in DOCUMENTS), *(f"matter:{name}" for name in MATTERS))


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


@st.composite
def histories(draw):
    events = draw(st.lists(EVENTS, min_size=8, max_size=30))
    for repeated in draw(st.lists(st.sampled_from(events), max_size=4)):
        events.insert(draw(st.integers(0, len(events))), repeated)
    return events


class Oracle:
    """One tenant's permissions, kept in the plainest way."""

    def __init__(self):
        self.lists, self.restrictions, self.matters = defaultdict(set), {}, {}
        self.suspended, self.seen = set(), set()

    def apply(self, event):
        op, target, names = event["op"], event["target"], set(event.get("principals", ()))
        identity = (event["event_id"], op, target, frozenset(names), event.get("matter"))
        if identity in self.seen and op not in ("revoke", "deny", "suspend"):
            return
        self.seen.add(identity)
        key = (target, "deny" if "deny" in op else "in")
        if op in ("grant", "deny", "add_member"):
            self.lists[key] |= names
        elif op in ("revoke", "undeny", "remove_member"):
            self.lists[key] -= names
        elif op in ("set", "set_deny"):
            self.lists[key] = names
        elif op in ("restrict", "unrestrict"):
            self.restrictions[target] = names if op == "restrict" else None
        elif op == "move":
            self.matters[target] = event["matter"]
        else:
            (self.suspended.add if op == "suspend" else self.suspended.discard)(target)

    def reads(self, user, document):
        mine, before = {f"user:{user}", "everyone"}, None
        while mine != before:
            before = mine
            mine = mine | {
                t for (t, _), names in self.lists.items() if t.startswith("group:") and names & mine
            }
        own = f"document:{document}"
        places = [own, *([f"matter:{self.matters[own]}"] if self.matters.get(own) else [])]
        return (
            f"user:{user}" not in self.suspended
            and any(self.lists[place, "in"] & mine for place in places)
            and not any(self.lists[place, "deny"] & mine for place in places)
            and all(
                self.restrictions.get(place) is None or self.restrictions[place] & mine for place in places
            )
        )
