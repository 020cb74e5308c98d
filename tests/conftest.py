"""One set of real servers for the whole run: yours where the variables name them, and otherwise local ones."""

import os
import tarfile
from pathlib import Path

import pytest

from infra.local.stack import SERVERS, LocalStack
from infra.settings import load_settings
from tests.support.deployment import Deployment, running

_CLUSTERS = ("PRIVITY_KAFKA", "PRIVITY_ELASTICSEARCH", "PRIVITY_MILVUS")
_SHARED = Path(__file__).parents[2] / "shared" / "data"


def pytest_collection_modifyitems(items):
    """`make test` runs the unit tests beside the first of these, so those that mostly wait go first."""
    items.sort(key=lambda item: item.path.name != "test_chaos.py")


@pytest.fixture(scope="session")
def local_servers(tmp_path_factory):
    """The servers as a `Deployment` that can pause and kill them, or None when they are your own."""
    if all(os.environ.get(name) for name in _CLUSTERS):
        yield None
        return
    servers = Deployment(tmp_path_factory.mktemp("servers"), {})
    stack = LocalStack(servers.settings.home, load_settings().cache)
    stack.up(SERVERS, [], print)
    yield servers
    stack.down()


@pytest.fixture(scope="session")
def servers(local_servers):
    """The variables that point Privity at the servers."""
    if local_servers is None:
        return {name: value for name, value in os.environ.items() if name.startswith(_CLUSTERS)}
    return local_servers.variables("kafka", "elasticsearch", "milvus")


@pytest.fixture(scope="session")
def started_stacks():
    """Holds the shared stack, once a test has asked for it."""
    return []


@pytest.fixture
def breakable_servers(local_servers, started_stacks):
    if local_servers is None:
        pytest.skip("These servers are not ours to pause or kill.")
    broker = local_servers.local.processes()["kafka"]
    yield local_servers
    # An API's first calls to a restarted broker may get a 503, which must not fall to whichever test comes next.
    for stack in started_stacks if local_servers.local.processes()["kafka"] != broker else ():
        stack.kill("api")
        stack.wait_until_ready()


@pytest.fixture
def namespace(servers, tmp_path):
    """A deployment that nothing has started."""
    deployment = Deployment(tmp_path / "home", servers)
    yield deployment
    deployment.local.down()


@pytest.fixture(scope="module")
def own_stack(servers, tmp_path_factory):
    """For a module whose tests would disturb the others."""
    yield from running(servers, tmp_path_factory)


@pytest.fixture(scope="session")
def stack(servers, tmp_path_factory, started_stacks):
    """A running deployment that tests share. Each uses a tenant of its own, and leaves it healthy."""
    for deployment in running(servers, tmp_path_factory):
        started_stacks.append(deployment)
        yield deployment


@pytest.fixture
def firm(stack):
    firm = stack.firm()
    yield firm
    firm.http.close()


@pytest.fixture(scope="session")
def public_data(tmp_path_factory):
    """Unpacks the members of a public archive whose paths hold one of the given parts."""

    def unpack(name, *parts):
        if not (archive := _SHARED / f"{name}.tar.xz").exists():
            pytest.skip(f"../shared/data has no {archive.name}.")
        folder = tmp_path_factory.mktemp(name)
        with tarfile.open(archive) as tar:
            for member in tar:
                if not parts or any(part in member.name for part in parts):
                    tar.extract(member, folder, filter="data")
        return folder / name

    return unpack
