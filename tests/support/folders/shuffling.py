"""Random changes to a folder, with a plain record of whom each file must keep out."""

import random
import shutil
from collections import defaultdict

from tests.support.deployment import until
from tests.support.folders.share import text

FOLDERS = ("", "open/", "other/", "walled/", "walled/2024/")
NAMES = ("nda.txt", "NDA.txt", "lease.txt", "memo.txt")


class Shuffling:
    """A file's first word says which document it is, wherever it goes."""

    def __init__(self, share, seed, in_step):
        """`in_step` returns once Privity has what the folder has."""
        self.share, self.chance, self.in_step = share, random.Random(seed), in_step
        self.denied, self.done, self.leaks, self.checked, self.made = defaultdict(set), [], [], 0, 0
        share.change("deny", "matter:walled", "user:cy")
        publish = share.client.publish

        def checked_first(events):
            for event in (each for each in events if each["op"] == "upsert"):
                self.check(event["document"].removeprefix("share/"), event["content"].decode())
            return publish(events)

        share.client.publish = checked_first

    def check(self, name, words):
        if denied := set(self.denied[words.split()[0]]):
            self.checked += 1
            self.leaks += [(name, user) for user in denied & self.share.readers(name)]

    def check_all(self):
        self.in_step()
        for name in self.names():
            # What was published closed would keep anyone out. Its guards must also hold once it is opened.
            if not self.share.readers(name):
                self.share.change("unrestrict", name)
            self.check(name, (self.share / name).read_text())
            if name.startswith("walled/"):
                self.denied[self.first_word(name)].add("cy")
        assert not self.leaks, self.done

    def step(self):
        kinds = (
            self.edit,
            self.rewrite,
            self.move,
            self.revise,
            self.drag,
            self.swap,
            self.delete,
            self.bin,
            self.add,
        )
        kind = self.chance.choice(kinds) if len(self.names()) > 3 else self.add
        one, free = self.chance.choice(self.names() or [None]), self.free_name()
        self.done.append((kind.__name__, one, free))
        kind(one, free)

    def deny(self):
        self.check_all()
        # Where inodes tell nothing, an edited file is known only by the words that were indexed.
        until(self.share.is_indexed)
        self.share.change("deny", name := self.chance.choice(self.names()), "user:bob")
        self.denied[self.first_word(name)].add("bob")
        self.done.append(("deny", name))

    def add(self, _, free):
        self.made += 1
        (self.share / free).write_text(text(f"document{self.made}"))

    def edit(self, one, _):
        with (self.share / one).open("a") as file:
            file.write(f" Edit {len(self.done)}.")

    def rewrite(self, one, _):
        """As Word saves."""
        path = self.share / one
        path.with_name("~WRD0001.tmp").write_text(f"{path.read_text()} Saved {len(self.done)}.")
        path.rename(path.with_name("~WRL0002.tmp"))
        path.with_name("~WRD0001.tmp").rename(path)
        path.with_name("~WRL0002.tmp").unlink()

    def move(self, one, free):
        self.share.move(one, free)

    def revise(self, one, free):
        """No pass sees the old bytes under the new name."""
        self.move(one, free)
        self.edit(free, None)

    def drag(self, one, free):
        """As between two drives, with a pass in between."""
        shutil.copy(self.share / one, self.share / free)
        self.in_step()
        (self.share / one).unlink()

    def swap(self, one, _):
        other = self.chance.choice([name for name in self.names() if name != one])
        self.done.append(("with", other))
        for old, new in ((one, ".swap"), (other, one), (".swap", other)):
            self.share.move(old, new)

    def delete(self, one, _):
        (self.share / one).unlink()

    def bin(self, one, free):
        """It is gone for a pass, and comes back elsewhere."""
        self.share.move(one, ".bin")
        self.in_step()
        self.share.move(".bin", free)

    def names(self):
        return sorted(self.share.on_disk())

    def free_name(self):
        return self.chance.choice(sorted({a + b for a in FOLDERS for b in NAMES}.difference(self.names())))

    def first_word(self, name):
        return (self.share / name).read_text().split()[0]
