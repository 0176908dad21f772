"""Calls to one server."""

import atexit
import functools
import ipaddress
import itertools
import os
import re
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field

import grpc

from . import errors
from ._api import SERVICE, Message, message_class
from ._failure import translate

_Replies = Generator[Message, None, None]

_LARGEST_MESSAGE = 64 << 20  # The state of ten thousand results is far past gRPC's default.

_CHANNEL_OPTIONS = {
    "grpc.max_receive_message_length": _LARGEST_MESSAGE,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.min_reconnect_backoff_ms": 3000,  # Despite its name, the time that a connection may take.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.ping_timeout_ms": 10_000,  # Later releases of gRPC go by this one.
    "grpc.http2.max_pings_without_data": 0,
    "SingleThreadedUnaryStream": 1,  # Otherwise each call starts a thread to wait for its replies.
}

# To dial takes longer than a short job, so a call to this host leaves its channel here for the next.
# Only the last is kept. A call takes it out, and so never shares it.
_idle: dict[str, grpc.Channel] = {}


@atexit.register
def close_idle() -> None:
    with suppress(KeyError):
        while True:
            _idle.popitem()[1].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=close_idle)  # gRPC does not survive a fork while a channel is open.


@dataclass(frozen=True)
class Connection:
    """There is nothing to close, and no backoff is left from an earlier failure.

    Each call to another host dials afresh, so that a balancer can place it. So does each with TLS.
    """

    address: str
    credentials: grpc.ChannelCredentials | None = None
    token: str = field(default="", repr=False)
    retry_time: float = 0

    def __post_init__(self) -> None:
        match = re.fullmatch(r".+:(\d{1,5})", self.address)
        if match is None or int(match[1]) > 65535:
            raise errors.InputError(
                f"{self.address!r} is not an address; write HOST:PORT, such as 127.0.0.1:31415"
            )

    def call(self, method: str, request: Message) -> _Replies:
        """Yields the replies. Closing the generator, or an exception while it waits, cancels the call."""
        if request.ByteSize() > _LARGEST_MESSAGE:  # gRPC would report it as a full server.
            raise errors.InputError("the model, its data and its state are larger than the limit of 64 MiB")
        try:
            yield from self._on_some_channel(method, request)
        except grpc.RpcError as failure:
            raise translate(failure, method, request, self.address, self.credentials is not None) from None

    def _on_some_channel(self, method: str, request: Message) -> _Replies:
        if self._keeps_channels() and (idle := _idle.pop(self.address, None)):
            with closing(self._on(idle, method, request)) as replies:
                try:
                    yield from itertools.islice(replies, 1)
                except grpc.RpcError as failure:
                    # Another server may have taken the address since the last call.
                    if failure.code() != grpc.StatusCode.UNAVAILABLE:
                        raise
                else:
                    return (yield from replies)
        yield from self._on(self._dial(), method, request)

    def _on(self, channel: grpc.Channel, method: str, request: Message) -> _Replies:
        """It closes the channel, or leaves it idle."""
        metadata = (("authorization", f"Bearer {self.token}"),) if self.token else ()
        with ExitStack() as unless_kept:
            unless_kept.enter_context(channel)
            stub: grpc.UnaryStreamMultiCallable[Message, Message] = channel.unary_stream(
                f"/{SERVICE}/{method}",
                type(request).SerializeToString,
                message_class(f"{method}Response").FromString,
            )
            yield from stub(request, metadata=metadata)
            if self._keeps_channels():
                close_idle()
                if _idle.setdefault(self.address, channel) is channel:
                    unless_kept.pop_all()

    def _keeps_channels(self) -> bool:
        return self.credentials is None and _is_loopback(self.address)

    def _dial(self) -> grpc.Channel:
        # gRPC would send even localhost through http_proxy.
        options = [*_CHANNEL_OPTIONS.items(), ("grpc.enable_http_proxy", int(not _is_loopback(self.address)))]
        if self.credentials is None:
            return grpc.insecure_channel(self.address, options)
        return grpc.secure_channel(self.address, self.credentials, options)


@functools.lru_cache
def _is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0]
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
