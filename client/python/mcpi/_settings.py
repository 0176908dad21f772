"""How to reach a named server: arguments first, then the MCPI_ variables that mcpi-client reads."""

import os
import re
from pathlib import Path
from typing import TypeAlias, TypedDict

import grpc

from .errors import InputError

File: TypeAlias = str | os.PathLike[str]

_SECONDS = {"": 1, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}


class Settings(TypedDict, total=False):
    """Each but `token` has a variable as its default: MCPI_TLS_CA for `tls_ca`, and so on."""

    tls: bool  # With gRPC's own list of authorities. Any of the next three implies it.
    tls_ca: File  # A PEM authority to trust instead.
    client_cert: File  # A PEM certificate to present,
    client_key: File  # and its key.
    token: str  # A bearer token,
    token_file: File  # or a file whose first token is sent.
    retry_time: float  # Seconds to keep reconnecting when a job loses its server: 60 by default.


def _setting(settings: Settings, name: str) -> str:
    value = settings.get(name)
    variable = f"MCPI_{name.upper()}"
    if value is None and variable not in os.environ:
        return ""
    source, text = (variable, os.environ[variable]) if value is None else (name, str(value))
    # As from an unset shell variable. Taken for no setting, it would silently turn TLS off.
    if not text and name != "retry_time":
        raise InputError(f"{source} is empty; give it a value, or leave it out")
    return text


def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _pem(path: str) -> bytes | None:
    text = _read(path) if path else None
    if text is not None and b"-----BEGIN " not in text:
        raise InputError(f"{path} is not a PEM file")
    return text


def credentials(settings: Settings) -> grpc.ChannelCredentials | None:
    authority, key, certificate = (
        _pem(_setting(settings, name)) for name in ("tls_ca", "client_key", "client_cert")
    )
    if (key is None) != (certificate is None):
        raise InputError("a client certificate and its key must be given together")
    tls = _setting(settings, "tls").lower() not in ("", "0", "false", "no", "off")
    return grpc.ssl_channel_credentials(authority, key, certificate) if tls or authority or key else None


def token(settings: Settings) -> str:
    found = settings.get("token") or ""
    if not found and (path := _setting(settings, "token_file")):
        lines = map(str.strip, _read(path).decode("utf-8-sig", "replace").splitlines())
        found = next((line for line in lines if line and not line.startswith("#")), "")
        found = re.sub(r"([ \t]+(name=[\w.@-]+|operator))+$", "", found)  # These words are the server's.
        if not found:
            raise InputError(f"{path} holds no token")
    if not re.fullmatch("[!-~]*", found):
        raise InputError("a token is printable ASCII with no spaces")
    return found


def retry_time(settings: Settings) -> float:
    text = _setting(settings, "retry_time") or "60"
    match = re.fullmatch(r"(inf|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?([a-z]*)", text)
    if match is None or match[2] not in _SECONDS:
        raise InputError(f"the retry time {text!r} is not a time; write one as 500ms, 10s, 5m or 2h")
    return float(match[1]) * _SECONDS[match[2]]
