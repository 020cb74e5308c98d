import pytest

from tests.support.scripted import serving
from tests.support.sources.registry import SchemaRegistry


@pytest.fixture
def registry():
    with serving(SchemaRegistry()) as registry:
        yield registry
