"""Defines the failures that Privity explains to its users. Each message says what happened and what to do."""

from pydantic import ValidationError

HOW_TO_RECOVER = "Restore the topic, or accept it as it now is with `privity rebuild --adopt-permission-log`."


class PrivityError(Exception):
    """Carries a message that is fit to show as it is."""


class UnusableDocumentError(PrivityError):
    """Means that the document can never be processed as sent, so retrying is pointless."""


class InvalidRequestError(PrivityError):
    """Means that what was asked for makes no sense, so asking again is pointless."""


class UnavailableError(PrivityError):
    """Means that something that Privity depends on cannot be reached now. Retrying later may work."""


class NeedsOperatorError(UnavailableError):
    """Means that retrying will not work until an operator has done what the message says."""

    problem_type = "urn:privity:needs-operator"


class AnotherHistoryError(NeedsOperatorError):
    """Means that the permission log no longer holds what a view folded. Only the operator can say which is right."""

    def __init__(self) -> None:
        super().__init__(
            "Current permissions are unknown: the permission topic no longer holds events that were read from it, "
            f"as after a restore, and they may have taken access away. {HOW_TO_RECOVER}"
        )


def describe_invalid(error: ValidationError) -> str:
    """Says which fields are wrong and how, without echoing a document's body."""
    problems = [
        ": ".join(filter(None, (".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, "))))
        for e in error.errors(include_input=False)[:5]
    ]
    return "; ".join(problems)
