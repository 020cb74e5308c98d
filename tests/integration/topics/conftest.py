import pytest

from tests.support.registry import SchemaRegistry
from tests.support.scripted import serving


@pytest.fixture
def registry():
    with serving(SchemaRegistry()) as registry:
        yield registry
