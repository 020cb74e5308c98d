"""Checks that citations are real."""


def assert_real(firm, user, citations):
    assert citations
    texts = {}
    for citation in citations:
        document = citation["document"]
        if document not in texts:
            wanted = {name: citation[name] for name in ("version", "revision")}
            texts[document] = firm.open(user, document, **wanted).json()["text"]
        assert citation["text"] == texts[document][citation["start"] : citation["end"]]
