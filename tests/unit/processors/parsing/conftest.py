import pytest

from processors.parsing.parser import Parser
from schemas.errors import UnusableDocumentError


@pytest.fixture(scope="session")
def parser():
    parser = Parser()
    yield parser
    parser.close()


@pytest.fixture
def refusal(parser):
    def message(content, filename):
        with pytest.raises(UnusableDocumentError) as caught:
            parser.parse(content, filename)
        assert str(caught.value).startswith(f"{filename} ")
        return str(caught.value)

    return message
