"""What mcpi raises and warns of."""


class Error(Exception):
    """The base of mcpi's exceptions."""


class InputError(Error, ValueError):
    """The model or an option is wrong, or the model's value is not finite at some point."""


class StateError(InputError):
    """The `state` is damaged, or belongs to another job."""


class TraceError(Error, TypeError):
    """A function does something that the model language can't. The message says what to write instead."""


class PilotError(Error):
    """The run ended before its pilot did, and so has no estimate. Pass `state` on to continue it."""

    state: bytes


class NoDeviceError(Error):
    """The server has no device of the kind asked for."""


class ServerFullError(Error):
    """The server has no room for the job now."""


class AuthenticationError(Error):
    """The server wants a valid token."""


class UnavailableError(Error, ConnectionError):
    """The server can't be reached or started, is stopping, or has lost a device."""


class McpiWarning(UserWarning):
    """The run differs from the request, as when a count is rounded up. The base of mcpi's warnings."""


class AccuracyWarning(McpiWarning):
    """The samples can't support the error bound: there are few hits, a heavy tail or no derivative."""


class ModelWarning(AccuracyWarning):
    """The model may not be the one that was meant, as when a range is empty. The message says what to do."""


class ToleranceWarning(AccuracyWarning):
    """The run ended before it met its tolerance."""
