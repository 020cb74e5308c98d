"""Checks that citations are real."""


def assert_real(firm, user, citations):
    assert citations
    texts = {}
    for citation in citations:
        document = citation["document"]
        if document not in texts:
            texts[document] = firm.open(user, document, version=citation["version"]).json()["text"]
        assert citation["text"] == texts[document][citation["start"] : citation["end"]]
