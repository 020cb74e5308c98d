"""An event takes as long to fold, however many other targets name the same principal."""

import itertools

from tests.support.views import folding

CHANGES = [
    ("grant", "document:{}", ["user:ana"], {}),
    ("grant", "document:{}", ["user:ben"], {"until": "2031-01-01T00:00:00Z"}),
    ("deny", "document:{}", ["user:cy"], {}),
    ("restrict", "document:{}", ["user:ana"], {}),
    ("move", "document:{}", [], {"matter": "big"}),
    ("hold", "document:{}", [], {}),
    ("add_member", "group:{}", ["user:ana"], {}),
    ("suspend", "user:{}", [], {}),
]
UNDOING = [
    ("revoke", "document:{}", ["user:ana"], {}),
    ("set", "document:{}", [], {}),
    ("undeny", "document:{}", ["user:cy"], {}),
    ("unrestrict", "document:{}", [], {}),
    ("move", "document:{}", [], {}),
    ("release", "document:{}", [], {}),
    ("remove_member", "group:{}", ["user:ana"], {}),
    ("reinstate", "user:{}", [], {}),
]


def steps(log, name, changes):
    """Folds the changes, and returns how many instructions SQLite ran for each."""
    taken = []
    for op, target, principals, more in changes:
        count = itertools.count()
        log.fold._db.set_progress_handler(lambda count=count: next(count) < 0, 1)
        log.change(op, target.format(name), *principals, **more)
        taken.append(next(count))
    return taken


def test_no_op_reads_the_facts_of_other_targets():
    with folding() as log:
        alone = steps(log, "first", CHANGES + UNDOING)
        for number in range(60):
            steps(log, number, CHANGES)
        among_many = steps(log, "last", CHANGES + UNDOING)
    assert max(late - early for early, late in zip(alone, among_many, strict=True)) < 60
