"""The messages and methods of mcpi.v1. proto/mcpi/v1/estimator.proto describes their fields."""

import functools
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from ._schema import read_schema

Message: TypeAlias = Any  # The classes are made as the program runs.

# A pool of its own can't clash with stubs that a program generates from the same file.
_POOL: Any = descriptor_pool.DescriptorPool()
for _file in descriptor_pb2.FileDescriptorSet.FromString(read_schema()).file:
    _POOL.AddSerializedFile(_file.SerializeToString())

# Kept for good: protobuf 4 crashes if the class of a message that is in use has been collected.
_CLASSES = {
    name: message_factory.GetMessageClass(descriptor)
    for name, descriptor in _POOL.FindFileByName("mcpi/v1/estimator.proto").message_types_by_name.items()
}

SERVICE = "mcpi.v1.EstimatorService"


def message_class(name: str) -> Any:
    return _CLASSES[name]


def optional(message: Message, field: str) -> Any:
    return getattr(message, field) if message.HasField(field) else None


def enum_word(message: Message, field: str) -> str:
    """An enum field as a word, such as "server_cap". Empty if unspecified, and "unknown" if too new."""
    return _word(message.DESCRIPTOR, field, getattr(message, field))


@functools.cache
def _word(descriptor: Any, field: str, number: int) -> str:
    values = descriptor.fields_by_name[field].enum_type.values_by_number
    if number not in values:
        return "unknown"
    prefix = values[0].name.removesuffix("UNSPECIFIED")
    return str(values[number].name).removeprefix(prefix).lower() if number else ""
