from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RuleResult(_message.Message):
    __slots__ = ("id", "state", "priority", "region", "matched")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    MATCHED_FIELD_NUMBER: _ClassVar[int]
    id: str
    state: _agent_state_pb2.AgentStatus
    priority: int
    region: str
    matched: bool
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., priority: _Optional[int] = ..., region: _Optional[str] = ..., matched: _Optional[bool] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("agent", "state", "decided_by", "manifest", "rule", "evidence", "rules")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    DECIDED_BY_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    agent: str
    state: _agent_state_pb2.AgentStatus
    decided_by: str
    manifest: str
    rule: RuleResult
    evidence: str
    rules: _containers.RepeatedCompositeFieldContainer[RuleResult]
    def __init__(self, agent: _Optional[str] = ..., state: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., decided_by: _Optional[str] = ..., manifest: _Optional[str] = ..., rule: _Optional[_Union[RuleResult, _Mapping]] = ..., evidence: _Optional[str] = ..., rules: _Optional[_Iterable[_Union[RuleResult, _Mapping]]] = ...) -> None: ...

class ExplainAgentRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class ExplainAgentResponse(_message.Message):
    __slots__ = ("explain",)
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    explain: Explanation
    def __init__(self, explain: _Optional[_Union[Explanation, _Mapping]] = ...) -> None: ...

class AgentManifest(_message.Message):
    __slots__ = ("agent", "source", "source_kind", "active_version", "warning", "executable", "installed")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_KIND_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_VERSION_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    EXECUTABLE_FIELD_NUMBER: _ClassVar[int]
    INSTALLED_FIELD_NUMBER: _ClassVar[int]
    agent: str
    source: str
    source_kind: str
    active_version: str
    warning: str
    executable: str
    installed: bool
    def __init__(self, agent: _Optional[str] = ..., source: _Optional[str] = ..., source_kind: _Optional[str] = ..., active_version: _Optional[str] = ..., warning: _Optional[str] = ..., executable: _Optional[str] = ..., installed: _Optional[bool] = ...) -> None: ...

class ListAgentManifestsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListAgentManifestsResponse(_message.Message):
    __slots__ = ("manifests",)
    MANIFESTS_FIELD_NUMBER: _ClassVar[int]
    manifests: _containers.RepeatedCompositeFieldContainer[AgentManifest]
    def __init__(self, manifests: _Optional[_Iterable[_Union[AgentManifest, _Mapping]]] = ...) -> None: ...

class ReloadAgentManifestsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReloadAgentManifestsResponse(_message.Message):
    __slots__ = ("manifests",)
    MANIFESTS_FIELD_NUMBER: _ClassVar[int]
    manifests: _containers.RepeatedCompositeFieldContainer[AgentManifest]
    def __init__(self, manifests: _Optional[_Iterable[_Union[AgentManifest, _Mapping]]] = ...) -> None: ...
