"""What every call shares: its metadata on the way out, and a coded error on the way back."""

from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import grpc

from herdr._errors import from_rpc


class _Interceptor(
    grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamStreamClientInterceptor
):
    def __init__(self, metadata: Sequence[tuple[str, str]]) -> None:
        self._metadata = metadata

    def _with_metadata(self, details: grpc.ClientCallDetails) -> SimpleNamespace:
        # gRPC keeps the original of every detail that is left out here.
        return SimpleNamespace(metadata=[*(details.metadata or ()), *self._metadata])

    def intercept_unary_unary(self, proceed: Callable[..., Any], details: Any, request: Any) -> Any:
        call = proceed(self._with_metadata(details), request)
        if call.done() and isinstance(error := call.exception(), grpc.RpcError):
            raise from_rpc(error) from error
        return call

    def intercept_unary_stream(self, proceed: Callable[..., Any], details: Any, request: Any) -> Any:
        return _Responses(proceed(self._with_metadata(details), request))

    def intercept_stream_stream(self, proceed: Callable[..., Any], details: Any, requests: Any) -> Any:
        return _Responses(proceed(self._with_metadata(details), requests))


class _Responses(Iterator[Any]):
    """A call's stream of responses, which keeps the call's other methods, such as `cancel`."""

    def __init__(self, call: Any) -> None:
        self._call = call

    def __next__(self) -> Any:
        try:
            return next(self._call)
        except grpc.RpcError as error:
            raise from_rpc(error) from error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._call, name)


def open_channel(target: str, metadata: Sequence[tuple[str, str]]) -> grpc.Channel:
    options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
    return grpc.intercept_channel(grpc.insecure_channel(target, options), _Interceptor(metadata))
