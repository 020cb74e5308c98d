"""A sketch follows a text's words, and not the way in which they were saved."""

import unicodedata

from processors.text.language.sketch import resembles, sketch

LEASE = "Le loyer révisé est dû à échéance, déduction faite des frais déjà réglés par la société."


def test_accents_that_were_saved_apart_from_their_letters_change_nothing():
    assert sketch(unicodedata.normalize("NFD", LEASE)) == sketch(LEASE)


def test_an_edited_text_resembles_its_original_and_another_does_not():
    assert resembles(sketch(LEASE), sketch(LEASE.replace("frais", "travaux")))
    assert not resembles(sketch(LEASE), sketch("Gifts above fifty pounds must be declared to compliance."))
