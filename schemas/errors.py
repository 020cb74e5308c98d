"""The failures that Privity explains to its users. Each message says what happened and what to do."""


class PrivityError(Exception):
    """A failure whose message is fit to show as it is."""


class UnusableDocumentError(PrivityError):
    """The document can never be processed as sent, so retrying is pointless."""


class UnavailableError(PrivityError):
    """Something that Privity depends on cannot be reached now. Retrying later may work."""
