import pytest

from tests.unit.query_api.scim.provider import providing


@pytest.fixture
def scim():
    with providing() as provider:
        yield provider
