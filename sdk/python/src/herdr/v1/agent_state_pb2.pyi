from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AgentStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AGENT_STATUS_UNSPECIFIED: _ClassVar[AgentStatus]
    AGENT_STATUS_IDLE: _ClassVar[AgentStatus]
    AGENT_STATUS_WORKING: _ClassVar[AgentStatus]
    AGENT_STATUS_BLOCKED: _ClassVar[AgentStatus]
    AGENT_STATUS_DONE: _ClassVar[AgentStatus]
    AGENT_STATUS_UNKNOWN: _ClassVar[AgentStatus]

class TurnOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TURN_OUTCOME_UNSPECIFIED: _ClassVar[TurnOutcome]
    TURN_OUTCOME_COMPLETED: _ClassVar[TurnOutcome]
    TURN_OUTCOME_INTERRUPTED: _ClassVar[TurnOutcome]
    TURN_OUTCOME_FAILED: _ClassVar[TurnOutcome]

class AgentSessionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AGENT_SESSION_KIND_UNSPECIFIED: _ClassVar[AgentSessionKind]
    AGENT_SESSION_KIND_ID: _ClassVar[AgentSessionKind]
    AGENT_SESSION_KIND_PATH: _ClassVar[AgentSessionKind]
AGENT_STATUS_UNSPECIFIED: AgentStatus
AGENT_STATUS_IDLE: AgentStatus
AGENT_STATUS_WORKING: AgentStatus
AGENT_STATUS_BLOCKED: AgentStatus
AGENT_STATUS_DONE: AgentStatus
AGENT_STATUS_UNKNOWN: AgentStatus
TURN_OUTCOME_UNSPECIFIED: TurnOutcome
TURN_OUTCOME_COMPLETED: TurnOutcome
TURN_OUTCOME_INTERRUPTED: TurnOutcome
TURN_OUTCOME_FAILED: TurnOutcome
AGENT_SESSION_KIND_UNSPECIFIED: AgentSessionKind
AGENT_SESSION_KIND_ID: AgentSessionKind
AGENT_SESSION_KIND_PATH: AgentSessionKind

class AgentSession(_message.Message):
    __slots__ = ("source", "agent", "kind", "value")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    source: str
    agent: str
    kind: AgentSessionKind
    value: str
    def __init__(self, source: _Optional[str] = ..., agent: _Optional[str] = ..., kind: _Optional[_Union[AgentSessionKind, str]] = ..., value: _Optional[str] = ...) -> None: ...

class Dialog(_message.Message):
    __slots__ = ("id", "question", "choices", "kind")
    ID_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    id: str
    question: str
    choices: _containers.RepeatedCompositeFieldContainer[DialogChoice]
    kind: str
    def __init__(self, id: _Optional[str] = ..., question: _Optional[str] = ..., choices: _Optional[_Iterable[_Union[DialogChoice, _Mapping]]] = ..., kind: _Optional[str] = ...) -> None: ...

class DialogChoice(_message.Message):
    __slots__ = ("number", "label", "selected", "takes_text")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    SELECTED_FIELD_NUMBER: _ClassVar[int]
    TAKES_TEXT_FIELD_NUMBER: _ClassVar[int]
    number: int
    label: str
    selected: bool
    takes_text: bool
    def __init__(self, number: _Optional[int] = ..., label: _Optional[str] = ..., selected: _Optional[bool] = ..., takes_text: _Optional[bool] = ...) -> None: ...
