from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReportedState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REPORTED_STATE_UNSPECIFIED: _ClassVar[ReportedState]
    REPORTED_STATE_IDLE: _ClassVar[ReportedState]
    REPORTED_STATE_WORKING: _ClassVar[ReportedState]
    REPORTED_STATE_BLOCKED: _ClassVar[ReportedState]
    REPORTED_STATE_UNKNOWN: _ClassVar[ReportedState]
REPORTED_STATE_UNSPECIFIED: ReportedState
REPORTED_STATE_IDLE: ReportedState
REPORTED_STATE_WORKING: ReportedState
REPORTED_STATE_BLOCKED: ReportedState
REPORTED_STATE_UNKNOWN: ReportedState

class ReportAgentRequest(_message.Message):
    __slots__ = ("pane_id", "source", "agent", "state", "message", "seq", "agent_session_id", "agent_session_path")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_PATH_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: str
    agent: str
    state: ReportedState
    message: str
    seq: int
    agent_session_id: str
    agent_session_path: str
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[str] = ..., agent: _Optional[str] = ..., state: _Optional[_Union[ReportedState, str]] = ..., message: _Optional[str] = ..., seq: _Optional[int] = ..., agent_session_id: _Optional[str] = ..., agent_session_path: _Optional[str] = ...) -> None: ...

class ReportAgentResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReportAgentSessionRequest(_message.Message):
    __slots__ = ("pane_id", "source", "agent", "seq", "agent_session_id", "agent_session_path", "session_start_source", "transcript_path", "reporter_pid")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_PATH_FIELD_NUMBER: _ClassVar[int]
    SESSION_START_SOURCE_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPT_PATH_FIELD_NUMBER: _ClassVar[int]
    REPORTER_PID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: str
    agent: str
    seq: int
    agent_session_id: str
    agent_session_path: str
    session_start_source: str
    transcript_path: str
    reporter_pid: int
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[str] = ..., agent: _Optional[str] = ..., seq: _Optional[int] = ..., agent_session_id: _Optional[str] = ..., agent_session_path: _Optional[str] = ..., session_start_source: _Optional[str] = ..., transcript_path: _Optional[str] = ..., reporter_pid: _Optional[int] = ...) -> None: ...

class ReportAgentSessionResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReleaseAgentRequest(_message.Message):
    __slots__ = ("pane_id", "source", "agent", "seq")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: str
    agent: str
    seq: int
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[str] = ..., agent: _Optional[str] = ..., seq: _Optional[int] = ...) -> None: ...

class ReleaseAgentResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ClearAgentAuthorityRequest(_message.Message):
    __slots__ = ("pane_id", "source", "seq")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: str
    seq: int
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[str] = ..., seq: _Optional[int] = ...) -> None: ...

class ClearAgentAuthorityResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReportPaneMetadataRequest(_message.Message):
    __slots__ = ("pane_id", "source", "agent", "applies_to_source", "title", "clear_title", "display_agent", "clear_display_agent", "state_labels", "clear_state_labels", "tokens", "seq", "ttl_ms")
    class StateLabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class TokensEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    APPLIES_TO_SOURCE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    CLEAR_TITLE_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_AGENT_FIELD_NUMBER: _ClassVar[int]
    CLEAR_DISPLAY_AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_LABELS_FIELD_NUMBER: _ClassVar[int]
    CLEAR_STATE_LABELS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    TTL_MS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: str
    agent: str
    applies_to_source: str
    title: str
    clear_title: bool
    display_agent: str
    clear_display_agent: bool
    state_labels: _containers.ScalarMap[str, str]
    clear_state_labels: bool
    tokens: _containers.ScalarMap[str, str]
    seq: int
    ttl_ms: int
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[str] = ..., agent: _Optional[str] = ..., applies_to_source: _Optional[str] = ..., title: _Optional[str] = ..., clear_title: _Optional[bool] = ..., display_agent: _Optional[str] = ..., clear_display_agent: _Optional[bool] = ..., state_labels: _Optional[_Mapping[str, str]] = ..., clear_state_labels: _Optional[bool] = ..., tokens: _Optional[_Mapping[str, str]] = ..., seq: _Optional[int] = ..., ttl_ms: _Optional[int] = ...) -> None: ...

class ReportPaneMetadataResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReportWorkspaceMetadataRequest(_message.Message):
    __slots__ = ("workspace_id", "source", "tokens", "seq", "ttl_ms")
    class TokensEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    TTL_MS_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    source: str
    tokens: _containers.ScalarMap[str, str]
    seq: int
    ttl_ms: int
    def __init__(self, workspace_id: _Optional[str] = ..., source: _Optional[str] = ..., tokens: _Optional[_Mapping[str, str]] = ..., seq: _Optional[int] = ..., ttl_ms: _Optional[int] = ...) -> None: ...

class ReportWorkspaceMetadataResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
