"""Writes an email with its history."""

_WRITERS = ("Ilsabet Crowmarsh <ic@example.com>", "Teodric Vantreel <tv@example.com>")


def email(subject, reply, *history):
    """Takes the earlier messages newest first, and lays them out as Outlook does."""
    own = f"From: {_WRITERS[1]}\nTo: {_WRITERS[0]}\nDate: Fri, 13 Mar 2026 15:20:00 +0000\nSubject: {subject}"
    earlier = (
        f"-----Original Message-----\nFrom: {_WRITERS[at % 2]}\nSent: March {9 - at}, 2026 9:05 AM\n"
        f"Subject: {subject}\n\n{words}"
        for at, words in enumerate(history)
    )
    return "\n\n".join([own, reply, *earlier])
