"""From text to sentences, clauses, chunks, definitions and the document's card."""
