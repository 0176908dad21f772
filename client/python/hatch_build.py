"""Puts the API's compiled schema into each wheel and source archive."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SchemaHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        schema = runpy.run_path(f"{self.root}/mcpi/_schema.py")  # Importing mcpi would need its dependencies.
        if not schema["PACKAGED"].exists():
            compiled = Path(self.scratch.name, schema["PACKAGED"].name)
            compiled.write_bytes(schema["compile_schema"]())
            build_data["force_include"][str(compiled)] = f"mcpi/{compiled.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
