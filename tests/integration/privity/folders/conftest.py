from dataclasses import replace

import pytest

from privity.client import connect
from tests.support.deployment import ALL_ROLES
from tests.support.folders.share import Share


@pytest.fixture
def share(firm, tmp_path):
    with connect(firm.deployment.settings, firm.tenant, ALL_ROLES) as client:
        yield Share(client, tmp_path)


@pytest.fixture
def matters(share):
    """Each subfolder is a matter, and Cy is behind the wall of `walled`."""
    share.options = replace(share.options, subfolder_matters=True)
    share.change("deny", "matter:walled", "user:cy")
    share.write("walled/nda.txt", "walled/stays.txt", "open/memo.txt")
    share.sync()
    return share
