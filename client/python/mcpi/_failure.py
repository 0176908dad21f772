"""A call's status as an exception, in words that say what to do about it."""

import re
from typing import Any

import grpc

from . import errors
from ._api import Message
from ._older_server import explain_older_server


class CutShortError(errors.Error):
    """A time limit or a cancellation ended the call before it had an answer."""


_REFUSALS = {
    grpc.StatusCode.INVALID_ARGUMENT: errors.InputError,
    grpc.StatusCode.NOT_FOUND: errors.InputError,
    grpc.StatusCode.ABORTED: CutShortError,
    grpc.StatusCode.FAILED_PRECONDITION: errors.NoDeviceError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: errors.ServerFullError,
}

# A connection that breaks shows as any of these, by how and when it broke.
_BROKEN = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.UNKNOWN,
}

# Only their words tell a server's own UNAVAILABLE from gRPC's or a proxy's.
_STOPPING = re.compile("the server is shutting down|device .+ is lost: ")


class ServerStoppingError(errors.UnavailableError):
    """The server answered that it is going away. Another may soon answer at its address."""


class ServerTooOldError(errors.InputError):
    """The request uses a call, an option or a sampler that the server does not have."""


def translate(failure: grpc.RpcError, method: str, request: Message, address: str, tls: bool) -> errors.Error:
    code, message = failure.code(), failure.details() or ""
    server = f"the server at {address}"
    trailers: Any = failure.trailing_metadata() or ()

    # A proxy that loses its backend resets the stream. A server's own failures are INTERNAL too.
    if code in _BROKEN or (code == grpc.StatusCode.INTERNAL and "RST_STREAM" in message):
        kind = ServerStoppingError if _STOPPING.match(message) else errors.UnavailableError
        return kind(f"{server} is unavailable: {_explain_break(message, tls)}")
    if lack := explain_older_server(code, message, method, request):
        return ServerTooOldError(f"{lack} than the one at {address}")
    if dict(trailers).get("mcpi-bad-field") == "state":
        return errors.StateError(message)
    if code in _REFUSALS:
        return _REFUSALS[code](re.sub("(; send (it|long tables)) as data", r"\1 in `params`", message))
    if code == grpc.StatusCode.UNAUTHENTICATED:
        return errors.AuthenticationError(f"{server} refused the call: {message}")
    return errors.Error(f"{server} failed with gRPC status {code.name}: {message}")


def _explain_break(message: str, tls: bool) -> str:
    """gRPC's account of a failed connection ends with the part that helps."""
    # That is all that gRPC says, by its release, of credentials that it could not load.
    if re.search("^empty address list|Failed to create security handshaker", message):
        return "the TLS files can't be used; tls_ca must be a certificate, and client_key that of client_cert"
    if not message.startswith("failed to connect"):
        return message
    cause = message.split("last error: ")[-1]
    return cause + _tls_advice(cause, tls)


def _tls_advice(cause: str, tls: bool) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return "; give tls_ca the authority that signed its certificate"
    if "WRONG_VERSION_NUMBER" in cause:
        return "; it does not use TLS, so try without tls, tls_ca and client_cert"
    # A server that dislikes a handshake hangs up without a word.
    if not re.search("Socket closed|Connection reset by peer|Broken pipe", cause):
        return ""
    if tls:
        return "; it may want a client_cert and client_key from an authority that it trusts"
    return "; if it uses TLS, try tls=True or tls_ca"
