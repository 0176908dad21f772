"""Calls to one server."""

import ipaddress
import re
from collections.abc import Generator
from dataclasses import dataclass, field

import grpc

from . import errors
from ._api import SERVICE, Message, message_class
from ._failure import translate

_LARGEST_MESSAGE = 64 << 20  # The state of ten thousand results is far past gRPC's default.

_CHANNEL_OPTIONS = {
    "grpc.max_receive_message_length": _LARGEST_MESSAGE,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.min_reconnect_backoff_ms": 3000,  # Despite its name, the time that a connection may take.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.ping_timeout_ms": 10_000,  # Later releases of gRPC go by this one.
    "grpc.http2.max_pings_without_data": 0,
}


@dataclass(frozen=True)
class Connection:
    """Each call dials afresh, so there is nothing to close, and no backoff left from an earlier failure."""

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

    def call(self, method: str, request: Message) -> Generator[Message, None, None]:
        """Yields the replies. Closing the generator, or an exception while it waits, cancels the call."""
        if request.ByteSize() > _LARGEST_MESSAGE:  # gRPC would report it as a full server.
            raise errors.InputError("the model, its data and its state are larger than the limit of 64 MiB")
        metadata = (("authorization", f"Bearer {self.token}"),) if self.token else ()
        with self._dial() as channel:
            stub: grpc.UnaryStreamMultiCallable[Message, Message] = channel.unary_stream(
                f"/{SERVICE}/{method}",
                type(request).SerializeToString,
                message_class(f"{method}Response").FromString,
            )
            try:
                yield from stub(request, metadata=metadata)
            except grpc.RpcError as failure:
                tls = self.credentials is not None
                raise translate(failure, method, request, self.address, tls) from None

    def _dial(self) -> grpc.Channel:
        # gRPC would send even localhost through http_proxy.
        options = [*_CHANNEL_OPTIONS.items(), ("grpc.enable_http_proxy", int(not self._is_loopback()))]
        if self.credentials is None:
            return grpc.insecure_channel(self.address, options)
        return grpc.secure_channel(self.address, self.credentials, options)

    def _is_loopback(self) -> bool:
        host = self.address.rpartition(":")[0]
        try:
            return ipaddress.ip_address(host.strip("[]")).is_loopback
        except ValueError:
            return host == "localhost"
