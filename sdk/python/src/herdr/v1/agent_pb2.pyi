from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import output_pb2 as _output_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class WaitMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    WAIT_MODE_UNSPECIFIED: _ClassVar[WaitMode]
    WAIT_MODE_ANY: _ClassVar[WaitMode]
    WAIT_MODE_ALL: _ClassVar[WaitMode]

class ReplySource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REPLY_SOURCE_UNSPECIFIED: _ClassVar[ReplySource]
    REPLY_SOURCE_TRANSCRIPT: _ClassVar[ReplySource]
    REPLY_SOURCE_SCREEN: _ClassVar[ReplySource]
WAIT_MODE_UNSPECIFIED: WaitMode
WAIT_MODE_ANY: WaitMode
WAIT_MODE_ALL: WaitMode
REPLY_SOURCE_UNSPECIFIED: ReplySource
REPLY_SOURCE_TRANSCRIPT: ReplySource
REPLY_SOURCE_SCREEN: ReplySource

class Agent(_message.Message):
    __slots__ = ("name", "agent", "agent_status", "pane_id", "terminal_id", "workspace_id", "tab_id", "focused", "cwd", "foreground_cwd", "agent_session", "message", "title", "display_agent", "state_labels", "tokens", "terminal_title", "terminal_title_stripped", "revision", "state_change_seq", "launch_pending", "interactive_ready", "screen_detection_skipped", "turn", "last_outcome", "state_since_ms", "dialog", "progress")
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
    NAME_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    AGENT_STATUS_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    FOREGROUND_CWD_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_LABELS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_TITLE_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_TITLE_STRIPPED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STATE_CHANGE_SEQ_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_PENDING_FIELD_NUMBER: _ClassVar[int]
    INTERACTIVE_READY_FIELD_NUMBER: _ClassVar[int]
    SCREEN_DETECTION_SKIPPED_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    LAST_OUTCOME_FIELD_NUMBER: _ClassVar[int]
    STATE_SINCE_MS_FIELD_NUMBER: _ClassVar[int]
    DIALOG_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    name: str
    agent: str
    agent_status: _agent_state_pb2.AgentStatus
    pane_id: str
    terminal_id: str
    workspace_id: str
    tab_id: str
    focused: bool
    cwd: str
    foreground_cwd: str
    agent_session: _agent_state_pb2.AgentSession
    message: str
    title: str
    display_agent: str
    state_labels: _containers.ScalarMap[str, str]
    tokens: _containers.ScalarMap[str, str]
    terminal_title: str
    terminal_title_stripped: str
    revision: int
    state_change_seq: int
    launch_pending: bool
    interactive_ready: bool
    screen_detection_skipped: bool
    turn: int
    last_outcome: _agent_state_pb2.TurnOutcome
    state_since_ms: int
    dialog: _agent_state_pb2.Dialog
    progress: int
    def __init__(self, name: _Optional[str] = ..., agent: _Optional[str] = ..., agent_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., pane_id: _Optional[str] = ..., terminal_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., focused: _Optional[bool] = ..., cwd: _Optional[str] = ..., foreground_cwd: _Optional[str] = ..., agent_session: _Optional[_Union[_agent_state_pb2.AgentSession, _Mapping]] = ..., message: _Optional[str] = ..., title: _Optional[str] = ..., display_agent: _Optional[str] = ..., state_labels: _Optional[_Mapping[str, str]] = ..., tokens: _Optional[_Mapping[str, str]] = ..., terminal_title: _Optional[str] = ..., terminal_title_stripped: _Optional[str] = ..., revision: _Optional[int] = ..., state_change_seq: _Optional[int] = ..., launch_pending: _Optional[bool] = ..., interactive_ready: _Optional[bool] = ..., screen_detection_skipped: _Optional[bool] = ..., turn: _Optional[int] = ..., last_outcome: _Optional[_Union[_agent_state_pb2.TurnOutcome, str]] = ..., state_since_ms: _Optional[int] = ..., dialog: _Optional[_Union[_agent_state_pb2.Dialog, _Mapping]] = ..., progress: _Optional[int] = ...) -> None: ...

class ListAgentsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListAgentsResponse(_message.Message):
    __slots__ = ("agents",)
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Agent]
    def __init__(self, agents: _Optional[_Iterable[_Union[Agent, _Mapping]]] = ...) -> None: ...

class GetAgentRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class GetAgentResponse(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ...) -> None: ...

class FocusAgentRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class FocusAgentResponse(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ...) -> None: ...

class RenameAgentRequest(_message.Message):
    __slots__ = ("target", "name")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    target: str
    name: str
    def __init__(self, target: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class RenameAgentResponse(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ...) -> None: ...

class StartAgentRequest(_message.Message):
    __slots__ = ("name", "kind", "pane_id", "args", "timeout_ms", "no_wait", "request_id")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    ARGS_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    NO_WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    pane_id: str
    args: _containers.RepeatedScalarFieldContainer[str]
    timeout_ms: int
    no_wait: bool
    request_id: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., pane_id: _Optional[str] = ..., args: _Optional[_Iterable[str]] = ..., timeout_ms: _Optional[int] = ..., no_wait: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class StartAgentResponse(_message.Message):
    __slots__ = ("agent", "argv")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ARGV_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    argv: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ..., argv: _Optional[_Iterable[str]] = ...) -> None: ...

class WaitOptions(_message.Message):
    __slots__ = ("until", "timeout_ms")
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    until: _containers.RepeatedScalarFieldContainer[_agent_state_pb2.AgentStatus]
    timeout_ms: int
    def __init__(self, until: _Optional[_Iterable[_Union[_agent_state_pb2.AgentStatus, str]]] = ..., timeout_ms: _Optional[int] = ...) -> None: ...

class PromptAgentRequest(_message.Message):
    __slots__ = ("target", "text", "wait", "queue", "request_id")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    target: str
    text: str
    wait: WaitOptions
    queue: bool
    request_id: str
    def __init__(self, target: _Optional[str] = ..., text: _Optional[str] = ..., wait: _Optional[_Union[WaitOptions, _Mapping]] = ..., queue: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class PromptAgentResponse(_message.Message):
    __slots__ = ("agent", "turn")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    turn: int
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ..., turn: _Optional[int] = ...) -> None: ...

class WaitAgentRequest(_message.Message):
    __slots__ = ("targets", "until", "timeout_ms", "mode", "turn")
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    targets: _containers.RepeatedScalarFieldContainer[str]
    until: _containers.RepeatedScalarFieldContainer[_agent_state_pb2.AgentStatus]
    timeout_ms: int
    mode: WaitMode
    turn: int
    def __init__(self, targets: _Optional[_Iterable[str]] = ..., until: _Optional[_Iterable[_Union[_agent_state_pb2.AgentStatus, str]]] = ..., timeout_ms: _Optional[int] = ..., mode: _Optional[_Union[WaitMode, str]] = ..., turn: _Optional[int] = ...) -> None: ...

class WaitAgentResponse(_message.Message):
    __slots__ = ("agent", "matched", "agents")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MATCHED_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    matched: bool
    agents: _containers.RepeatedCompositeFieldContainer[Agent]
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ..., matched: _Optional[bool] = ..., agents: _Optional[_Iterable[_Union[Agent, _Mapping]]] = ...) -> None: ...

class ReadAgentRequest(_message.Message):
    __slots__ = ("target", "source", "lines", "format")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    target: str
    source: _output_pb2.ReadSource
    lines: int
    format: _output_pb2.ReadFormat
    def __init__(self, target: _Optional[str] = ..., source: _Optional[_Union[_output_pb2.ReadSource, str]] = ..., lines: _Optional[int] = ..., format: _Optional[_Union[_output_pb2.ReadFormat, str]] = ...) -> None: ...

class ReadAgentResponse(_message.Message):
    __slots__ = ("read",)
    READ_FIELD_NUMBER: _ClassVar[int]
    read: _output_pb2.PaneText
    def __init__(self, read: _Optional[_Union[_output_pb2.PaneText, _Mapping]] = ...) -> None: ...

class SendAgentKeysRequest(_message.Message):
    __slots__ = ("target", "keys")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    target: str
    keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, target: _Optional[str] = ..., keys: _Optional[_Iterable[str]] = ...) -> None: ...

class SendAgentKeysResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AnswerAgentRequest(_message.Message):
    __slots__ = ("target", "choice", "dialog_id", "wait", "text", "request_id")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    DIALOG_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    target: str
    choice: str
    dialog_id: str
    wait: WaitOptions
    text: str
    request_id: str
    def __init__(self, target: _Optional[str] = ..., choice: _Optional[str] = ..., dialog_id: _Optional[str] = ..., wait: _Optional[_Union[WaitOptions, _Mapping]] = ..., text: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AnswerAgentResponse(_message.Message):
    __slots__ = ("agent", "choice")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    choice: _agent_state_pb2.DialogChoice
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ..., choice: _Optional[_Union[_agent_state_pb2.DialogChoice, _Mapping]] = ...) -> None: ...

class GetAgentReplyRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class GetAgentReplyResponse(_message.Message):
    __slots__ = ("text", "source", "turn")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    text: str
    source: ReplySource
    turn: int
    def __init__(self, text: _Optional[str] = ..., source: _Optional[_Union[ReplySource, str]] = ..., turn: _Optional[int] = ...) -> None: ...
