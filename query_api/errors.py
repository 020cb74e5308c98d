"""Lists the ways in which a request is refused, each with its HTTP status."""

from schemas.errors import InvalidRequestError

# One wording serves the forbidden and the missing.
NO_SUCH_DOCUMENT = "There is no such document among those that you can read."


class RefusalError(InvalidRequestError):
    status = 422


class UnauthenticatedError(RefusalError):
    status = 401


class MissingRoleError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class DisconnectedError(RefusalError):
    status = 408


class OutdatedError(RefusalError):
    status = 409


class HeldError(RefusalError):
    status = 409


class TooLargeError(RefusalError):
    status = 413


class OverloadError(RefusalError):
    status = 429

    def __init__(self, message: str, retry_seconds: float) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds
