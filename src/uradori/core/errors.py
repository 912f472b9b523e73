"""Errors that a person can act on. Each message names the cause and the way out, on one line."""

from uradori.core.claims import Obstacle


class UradoriError(Exception):
    """Something could not be done."""


class UnreadableError(UradoriError):
    """A file gave no document."""

    def __init__(self, message: str, reason: Obstacle = Obstacle.UNREADABLE) -> None:
        super().__init__(message)
        self.reason = reason


class UnreachedError(UradoriError):
    """An address or a service gave no answer to go by. The message holds no key."""

    def __init__(self, message: str, reason: Obstacle) -> None:
        super().__init__(message)
        self.reason = reason
