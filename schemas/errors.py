"""The failures that Privity explains to its users. Each message says what happened and what to do."""

from pydantic import ValidationError


class PrivityError(Exception):
    """A failure whose message is fit to show as it is."""


class UnusableDocumentError(PrivityError):
    """The document can never be processed as sent, so retrying is pointless."""


class InvalidRequestError(PrivityError):
    """What was asked for makes no sense, so asking again is pointless."""


class UnavailableError(PrivityError):
    """Something that Privity depends on cannot be reached now. Retrying later may work."""


def describe(error: ValidationError) -> str:
    """Which fields are wrong and how, without echoing a document's body."""
    problems = [
        ": ".join(filter(None, (".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, "))))
        for e in error.errors(include_input=False)[:5]
    ]
    return "; ".join(problems)
