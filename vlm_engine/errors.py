"""The errors that the engine raises. Each message names the cause and, where there is one, the remedy."""


class EngineError(Exception):
    """The engine could not start, or has stopped."""


class RequestError(Exception):
    """One request cannot be answered. The engine and the other requests go on."""


class UnknownAdapter(RequestError):
    """No adapter has this name, or there is none at this path."""
