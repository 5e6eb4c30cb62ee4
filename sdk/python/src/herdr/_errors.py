"""Failures with Herdr's stable codes."""

from typing import cast

import grpc

# For a status that no handler wrote. Any other means that the connection failed.
_IMPLIED_CODES = {
    grpc.StatusCode.UNIMPLEMENTED: "not_supported",
    grpc.StatusCode.OUT_OF_RANGE: "limit_exceeded",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "limit_exceeded",
    grpc.StatusCode.DEADLINE_EXCEEDED: "timeout",
}


class HerdrError(Exception):
    """A failed call. `code` is stable, such as `pane_not_found`; `message` is for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def can_pass(self) -> bool:
        """Whether the way to the server failed, so that trying again may cure it."""
        return self.code in ("server_unavailable", "server_restarting", "host_unreachable")


def from_rpc(error: grpc.RpcError) -> HerdrError:
    trailers = dict(cast("tuple[tuple[str, str], ...]", error.trailing_metadata() or ()))
    code = trailers.get("herdr-error-code") or _IMPLIED_CODES.get(error.code(), "server_unavailable")
    return HerdrError(code, error.details() or "")
