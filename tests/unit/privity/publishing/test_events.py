import os
from contextlib import closing
from itertools import islice

from privity.publishing.options import PublishOptions
from privity.publishing.watching import Watcher


def test_a_folder_that_gives_no_events_gives_ticks_and_is_reported_once(tmp_path):
    (tmp_path / os.fsdecode(b"M\xfcller")).mkdir()
    troubles = []
    watcher = Watcher(None, [str(tmp_path)], None, PublishOptions(), 0.1, id, id, troubles.append)
    with closing(watcher._changes()) as changes:
        assert list(islice(changes, 2)) == [set(), set()]
    assert len(troubles) == 1 and "next full pass" in troubles[0]
