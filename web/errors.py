"""A request that a server will not or cannot answer."""


class ApiError(Exception):
    """The message gives cause and remedy, and `status` is the HTTP status that fits."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
