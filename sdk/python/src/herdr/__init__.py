"""A client for Herdr. The messages and stubs, generated from its proto files, are in `herdr.v1`."""

from herdr._client import Client, connect
from herdr._errors import HerdrError
from herdr._paths import socket_path

__all__ = ["Client", "HerdrError", "connect", "socket_path"]
