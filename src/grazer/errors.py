"""The one family of exceptions. A message says where, what, and what to do next."""


class GrazerError(Exception):
    """A failure that the user can act on. The command prints it and exits with status 1."""


class UsageError(GrazerError):
    """The call itself is wrong. The command exits with status 2."""


class NotFoundError(GrazerError):
    """The knowledge base holds nothing by that name."""


class BusyError(GrazerError):
    """Another long job is writing to the knowledge base."""


class UnreadableError(GrazerError):
    """One document cannot be read. A run records it under `reason` and goes on."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason
