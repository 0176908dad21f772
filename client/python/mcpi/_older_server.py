"""Reads the refusals of a server that is older than this package."""

import re
from collections.abc import Iterator

import grpc

from ._api import Message


def explain_older_server(code: grpc.StatusCode, message: str, method: str, request: Message) -> str | None:
    """If a server refused something that it does not know: a clause that says what needs a newer one."""
    # With a message, it comes from something other than mcpi, such as a proxy with no route.
    if code == grpc.StatusCode.UNIMPLEMENTED and not message:
        return f"the call {method} needs a newer server"
    if code != grpc.StatusCode.INVALID_ARGUMENT:
        return None
    if message.startswith("unknown sampler "):
        return f"{message}, and any other needs a newer server"
    if message == "3 is not a kind of device":
        return "the device opencl needs a newer server"
    # A server gives the field's number, but not its message. Fields are numbered as they are added, so of
    # those sent with that number it is the one nearest its message's end.
    number = re.match(r"the request has a field, number (\d+)", message)
    if number and (found := min(_fields(request, int(number[1])), default=None)):
        return f"the option {found[1]} needs a newer server"
    return None


def _fields(message: Message, number: int, prefix: str = "") -> Iterator[tuple[int, str]]:
    """For each field set with this number: how many follow it, and its path, such as "model.precision"."""
    for field, value in message.ListFields():
        if field.number == number:
            yield len(message.DESCRIPTOR.fields) - number, prefix + field.name
        if field.message_type is not None:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from _fields(each, number, f"{prefix}{field.name}.")
