"""A server that refuses every call, as an older or a stopping mcpi would."""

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


@contextlib.contextmanager
def refusing(code, message, trailers=(), address="127.0.0.1:0"):
    """Gives an object with an `address`, a `client` and a count of `calls`."""
    mock = _Refuser(code, message, trailers)
    server = grpc.server(ThreadPoolExecutor(1), [mock])
    mock.address = f"127.0.0.1:{server.add_insecure_port(address)}"
    mock.client = Client("--server", mock.address)
    server.start()
    try:
        yield mock
    finally:
        server.stop(0).wait()
