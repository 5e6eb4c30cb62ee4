from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Tab(_message.Message):
    __slots__ = ("tab_id", "workspace_id", "number", "label", "focused", "pane_count", "agent_status", "position")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    PANE_COUNT_FIELD_NUMBER: _ClassVar[int]
    AGENT_STATUS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    workspace_id: str
    number: int
    label: str
    focused: bool
    pane_count: int
    agent_status: _agent_state_pb2.AgentStatus
    position: int
    def __init__(self, tab_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., number: _Optional[int] = ..., label: _Optional[str] = ..., focused: _Optional[bool] = ..., pane_count: _Optional[int] = ..., agent_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., position: _Optional[int] = ...) -> None: ...

class CreateTabRequest(_message.Message):
    __slots__ = ("workspace_id", "label", "cwd", "env", "focus")
    class EnvEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    ENV_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    label: str
    cwd: str
    env: _containers.ScalarMap[str, str]
    focus: bool
    def __init__(self, workspace_id: _Optional[str] = ..., label: _Optional[str] = ..., cwd: _Optional[str] = ..., env: _Optional[_Mapping[str, str]] = ..., focus: _Optional[bool] = ...) -> None: ...

class CreateTabResponse(_message.Message):
    __slots__ = ("tab", "root_pane")
    TAB_FIELD_NUMBER: _ClassVar[int]
    ROOT_PANE_FIELD_NUMBER: _ClassVar[int]
    tab: Tab
    root_pane: _pane_pb2.Pane
    def __init__(self, tab: _Optional[_Union[Tab, _Mapping]] = ..., root_pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ...) -> None: ...

class ListTabsRequest(_message.Message):
    __slots__ = ("workspace_id",)
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    def __init__(self, workspace_id: _Optional[str] = ...) -> None: ...

class ListTabsResponse(_message.Message):
    __slots__ = ("tabs",)
    TABS_FIELD_NUMBER: _ClassVar[int]
    tabs: _containers.RepeatedCompositeFieldContainer[Tab]
    def __init__(self, tabs: _Optional[_Iterable[_Union[Tab, _Mapping]]] = ...) -> None: ...

class GetTabRequest(_message.Message):
    __slots__ = ("tab_id",)
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    def __init__(self, tab_id: _Optional[str] = ...) -> None: ...

class GetTabResponse(_message.Message):
    __slots__ = ("tab",)
    TAB_FIELD_NUMBER: _ClassVar[int]
    tab: Tab
    def __init__(self, tab: _Optional[_Union[Tab, _Mapping]] = ...) -> None: ...

class FocusTabRequest(_message.Message):
    __slots__ = ("tab_id",)
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    def __init__(self, tab_id: _Optional[str] = ...) -> None: ...

class FocusTabResponse(_message.Message):
    __slots__ = ("tab",)
    TAB_FIELD_NUMBER: _ClassVar[int]
    tab: Tab
    def __init__(self, tab: _Optional[_Union[Tab, _Mapping]] = ...) -> None: ...

class RenameTabRequest(_message.Message):
    __slots__ = ("tab_id", "label")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    label: str
    def __init__(self, tab_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class RenameTabResponse(_message.Message):
    __slots__ = ("tab",)
    TAB_FIELD_NUMBER: _ClassVar[int]
    tab: Tab
    def __init__(self, tab: _Optional[_Union[Tab, _Mapping]] = ...) -> None: ...

class MoveTabRequest(_message.Message):
    __slots__ = ("tab_id", "insert_index")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    INSERT_INDEX_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    insert_index: int
    def __init__(self, tab_id: _Optional[str] = ..., insert_index: _Optional[int] = ...) -> None: ...

class MoveTabResponse(_message.Message):
    __slots__ = ("tabs",)
    TABS_FIELD_NUMBER: _ClassVar[int]
    tabs: _containers.RepeatedCompositeFieldContainer[Tab]
    def __init__(self, tabs: _Optional[_Iterable[_Union[Tab, _Mapping]]] = ...) -> None: ...

class CloseTabRequest(_message.Message):
    __slots__ = ("tab_id", "force")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    force: bool
    def __init__(self, tab_id: _Optional[str] = ..., force: _Optional[bool] = ...) -> None: ...

class CloseTabResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
