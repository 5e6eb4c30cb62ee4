from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReloadStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RELOAD_STATUS_UNSPECIFIED: _ClassVar[ReloadStatus]
    RELOAD_STATUS_APPLIED: _ClassVar[ReloadStatus]
    RELOAD_STATUS_PARTIAL: _ClassVar[ReloadStatus]
    RELOAD_STATUS_FAILED: _ClassVar[ReloadStatus]
RELOAD_STATUS_UNSPECIFIED: ReloadStatus
RELOAD_STATUS_APPLIED: ReloadStatus
RELOAD_STATUS_PARTIAL: ReloadStatus
RELOAD_STATUS_FAILED: ReloadStatus

class Capabilities(_message.Message):
    __slots__ = ("live_handoff", "detached_server_daemon")
    LIVE_HANDOFF_FIELD_NUMBER: _ClassVar[int]
    DETACHED_SERVER_DAEMON_FIELD_NUMBER: _ClassVar[int]
    live_handoff: bool
    detached_server_daemon: bool
    def __init__(self, live_handoff: _Optional[bool] = ..., detached_server_daemon: _Optional[bool] = ...) -> None: ...

class PingRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class PingResponse(_message.Message):
    __slots__ = ("version", "protocol", "capabilities", "pid", "keeper_pid", "warnings")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    KEEPER_PID_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    version: str
    protocol: int
    capabilities: Capabilities
    pid: int
    keeper_pid: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[str] = ..., protocol: _Optional[int] = ..., capabilities: _Optional[_Union[Capabilities, _Mapping]] = ..., pid: _Optional[int] = ..., keeper_pid: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class StopServerRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class StopServerResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class LiveHandoffRequest(_message.Message):
    __slots__ = ("import_exe", "expected_protocol", "expected_version")
    IMPORT_EXE_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_VERSION_FIELD_NUMBER: _ClassVar[int]
    import_exe: str
    expected_protocol: int
    expected_version: str
    def __init__(self, import_exe: _Optional[str] = ..., expected_protocol: _Optional[int] = ..., expected_version: _Optional[str] = ...) -> None: ...

class LiveHandoffResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReloadConfigRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReloadConfigResponse(_message.Message):
    __slots__ = ("status", "diagnostics")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    status: ReloadStatus
    diagnostics: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, status: _Optional[_Union[ReloadStatus, str]] = ..., diagnostics: _Optional[_Iterable[str]] = ...) -> None: ...

class OpenTcpRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class OpenTcpResponse(_message.Message):
    __slots__ = ("port", "token")
    PORT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    port: int
    token: str
    def __init__(self, port: _Optional[int] = ..., token: _Optional[str] = ...) -> None: ...
