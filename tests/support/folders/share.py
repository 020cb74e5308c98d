"""A folder that is synced to the shared stack from within the test's own process, which saves a start for each pass."""

import hashlib
import random
import uuid
from dataclasses import replace

from privity.client import pages
from privity.publishing.options import PublishOptions, SyncOptions
from privity.terminal.publishing import publish_paths

USERS = {"ana", "bob", "cy"}


def text(name):
    """Words that resemble those of no other name."""
    chance = random.Random(name)
    return " ".join([name, *("".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(40))])


class Share:
    def __init__(self, client, folder):
        self.client, self.root = client, folder / "share"
        self.root.mkdir()
        sync = SyncOptions(folder / "memory", settle_seconds=0)
        self.options = PublishOptions(allow=[f"user:{user}" for user in sorted(USERS)], sync=sync)

    def __truediv__(self, name):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        return self.root / name

    def write(self, *names):
        for name in names:
            (self / name).write_text(text(name))

    def move(self, old, new, added=None):
        """With words `added`, it is another file, as after a save by Word or a move between two drives."""
        if added is None:
            (self / old).rename(self / new)
        else:
            (self / new).write_text((self / old).read_text() + added)
            (self / old).unlink()

    def sync(self, wait=False, confirmed=0):
        sync = replace(self.options.sync, confirmed_deletes=confirmed)
        return publish_paths(self.client, [self.root], None, replace(self.options, sync=sync), wait)

    def change(self, op, target, *principals, **fields):
        target = target if ":" in target else f"document:share/{target}"
        event = {"event_id": uuid.uuid4().hex, "op": op, "target": target, "principals": principals}
        self.client.change_permissions([event | {"reason": "For a test"} | fields])

    def readers(self, name):
        offset = self.client.audit_who(f"share/{name}")["offset"]
        return USERS & set(self.client.audit_who(f"share/{name}", at=str(offset))["users"])

    def details(self, name):
        return self.client.guards([f"share/{name}"])["documents"][0]["details"]

    def published(self):
        """The live documents' hashes, by their paths."""
        return {each["document"].removeprefix("share/"): each["content_hash"] for each in self._live()}

    def is_indexed(self):
        return all(each["indexed"] for each in self._live())

    def _live(self):
        listing = pages(self.client.published, prefix="share/")
        return [each for page in listing for each in page["documents"] if each["op"] == "upsert"]

    def on_disk(self):
        return {
            path.relative_to(self.root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in self.root.rglob("*.txt")
        }
