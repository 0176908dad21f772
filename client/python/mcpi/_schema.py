"""The API's schema, as a serialized FileDescriptorSet.

Generated code would tie the package to the protobuf release that built it. Any release reads a descriptor.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGED = Path(__file__).resolve().with_name("estimator.binpb")


def compile_schema() -> bytes:
    """Compiles the checkout's proto/ folder, with grpcio-tools."""
    protos = PACKAGED.parents[3] / "proto"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, PACKAGED.name)
        arguments = [f"--descriptor_set_out={output}", "-I.", "mcpi/v1/estimator.proto"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *arguments], cwd=protos, check=True)
        return output.read_bytes()


def read_schema() -> bytes:
    return PACKAGED.read_bytes() if PACKAGED.exists() else compile_schema()
