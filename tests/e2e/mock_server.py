"""Servers that refuse calls, as an older or a stopping mcpi would, or that give set replies."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import grpc
from harness import Client


class _Refuser(grpc.GenericRpcHandler):
    def __init__(self, code, message, trailers):
        self.status = (grpc.StatusCode[code], message)
        self.trailers = trailers
        self.calls = 0

    def service(self, handler_call_details):
        return grpc.unary_stream_rpc_method_handler(self.refuse)

    def refuse(self, request, context):
        self.calls += 1
        context.set_trailing_metadata(self.trailers)
        context.abort(*self.status)


class _Relay(grpc.GenericRpcHandler):
    def __init__(self, channel, refused):
        self.channel = channel
        self.refused = refused

    def service(self, handler_call_details):
        def relay(request, context):
            if self.refused in request:
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, "this server cannot run that")
            return self.channel.unary_stream(handler_call_details.method)(request)

        return grpc.unary_stream_rpc_method_handler(relay)


class _Script(grpc.GenericRpcHandler):
    def __init__(self, replies):
        self.replies = replies

    def service(self, handler_call_details):
        return grpc.unary_stream_rpc_method_handler(lambda request, context: self.replies(request))


@contextlib.contextmanager
def _serving(mock, address="127.0.0.1:0"):
    server = grpc.server(ThreadPoolExecutor(1), [mock])
    mock.address = f"127.0.0.1:{server.add_insecure_port(address)}"
    mock.client = Client("--server", mock.address)
    server.start()
    try:
        yield mock
    finally:
        server.stop(0).wait()


def refusing(code, message, trailers=(), address="127.0.0.1:0"):
    """Refuses every call. Gives an object with an `address`, a `client` and a count of `calls`."""
    return _serving(_Refuser(code, message, trailers), address)


def answering(replies):
    """Answers every call with the bytes that `replies` yields for the bytes of its request."""
    return _serving(_Script(replies))


@contextlib.contextmanager
def relaying(server, refused):
    """Passes calls on to a real server, except those whose request holds these bytes."""
    channel = grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])
    with channel, _serving(_Relay(channel, refused)) as mock:
        yield mock
