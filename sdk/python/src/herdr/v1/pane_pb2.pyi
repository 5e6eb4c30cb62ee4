from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from herdr.v1 import layout_pb2 as _layout_pb2
from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RightClick(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RIGHT_CLICK_UNSPECIFIED: _ClassVar[RightClick]
    RIGHT_CLICK_HERDR: _ClassVar[RightClick]
    RIGHT_CLICK_PANE: _ClassVar[RightClick]
RIGHT_CLICK_UNSPECIFIED: RightClick
RIGHT_CLICK_HERDR: RightClick
RIGHT_CLICK_PANE: RightClick

class PaneScroll(_message.Message):
    __slots__ = ("offset_from_bottom", "max_offset_from_bottom", "viewport_rows")
    OFFSET_FROM_BOTTOM_FIELD_NUMBER: _ClassVar[int]
    MAX_OFFSET_FROM_BOTTOM_FIELD_NUMBER: _ClassVar[int]
    VIEWPORT_ROWS_FIELD_NUMBER: _ClassVar[int]
    offset_from_bottom: int
    max_offset_from_bottom: int
    viewport_rows: int
    def __init__(self, offset_from_bottom: _Optional[int] = ..., max_offset_from_bottom: _Optional[int] = ..., viewport_rows: _Optional[int] = ...) -> None: ...

class Pane(_message.Message):
    __slots__ = ("pane_id", "terminal_id", "workspace_id", "tab_id", "focused", "cwd", "foreground_cwd", "label", "agent", "agent_status", "agent_session", "message", "title", "display_agent", "state_labels", "tokens", "terminal_title", "terminal_title_stripped", "revision", "scroll", "right_click", "command")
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
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    FOREGROUND_CWD_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    AGENT_STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENT_SESSION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_LABELS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_TITLE_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_TITLE_STRIPPED_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SCROLL_FIELD_NUMBER: _ClassVar[int]
    RIGHT_CLICK_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    terminal_id: str
    workspace_id: str
    tab_id: str
    focused: bool
    cwd: str
    foreground_cwd: str
    label: str
    agent: str
    agent_status: _agent_state_pb2.AgentStatus
    agent_session: _agent_state_pb2.AgentSession
    message: str
    title: str
    display_agent: str
    state_labels: _containers.ScalarMap[str, str]
    tokens: _containers.ScalarMap[str, str]
    terminal_title: str
    terminal_title_stripped: str
    revision: int
    scroll: PaneScroll
    right_click: RightClick
    command: str
    def __init__(self, pane_id: _Optional[str] = ..., terminal_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., focused: _Optional[bool] = ..., cwd: _Optional[str] = ..., foreground_cwd: _Optional[str] = ..., label: _Optional[str] = ..., agent: _Optional[str] = ..., agent_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., agent_session: _Optional[_Union[_agent_state_pb2.AgentSession, _Mapping]] = ..., message: _Optional[str] = ..., title: _Optional[str] = ..., display_agent: _Optional[str] = ..., state_labels: _Optional[_Mapping[str, str]] = ..., tokens: _Optional[_Mapping[str, str]] = ..., terminal_title: _Optional[str] = ..., terminal_title_stripped: _Optional[str] = ..., revision: _Optional[int] = ..., scroll: _Optional[_Union[PaneScroll, _Mapping]] = ..., right_click: _Optional[_Union[RightClick, str]] = ..., command: _Optional[str] = ...) -> None: ...

class SplitPaneRequest(_message.Message):
    __slots__ = ("target_pane_id", "workspace_id", "direction", "ratio", "cwd", "env", "focus", "right_click", "command", "label")
    class EnvEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TARGET_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    ENV_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    RIGHT_CLICK_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    target_pane_id: str
    workspace_id: str
    direction: _layout_pb2.SplitDirection
    ratio: float
    cwd: str
    env: _containers.ScalarMap[str, str]
    focus: bool
    right_click: RightClick
    command: _containers.RepeatedScalarFieldContainer[str]
    label: str
    def __init__(self, target_pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.SplitDirection, str]] = ..., ratio: _Optional[float] = ..., cwd: _Optional[str] = ..., env: _Optional[_Mapping[str, str]] = ..., focus: _Optional[bool] = ..., right_click: _Optional[_Union[RightClick, str]] = ..., command: _Optional[_Iterable[str]] = ..., label: _Optional[str] = ...) -> None: ...

class SplitPaneResponse(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: Pane
    def __init__(self, pane: _Optional[_Union[Pane, _Mapping]] = ...) -> None: ...

class ListPanesRequest(_message.Message):
    __slots__ = ("workspace_id",)
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    def __init__(self, workspace_id: _Optional[str] = ...) -> None: ...

class ListPanesResponse(_message.Message):
    __slots__ = ("panes",)
    PANES_FIELD_NUMBER: _ClassVar[int]
    panes: _containers.RepeatedCompositeFieldContainer[Pane]
    def __init__(self, panes: _Optional[_Iterable[_Union[Pane, _Mapping]]] = ...) -> None: ...

class GetPaneRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class GetPaneResponse(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: Pane
    def __init__(self, pane: _Optional[_Union[Pane, _Mapping]] = ...) -> None: ...

class GetCurrentPaneRequest(_message.Message):
    __slots__ = ("caller_pane_id",)
    CALLER_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    caller_pane_id: str
    def __init__(self, caller_pane_id: _Optional[str] = ...) -> None: ...

class GetCurrentPaneResponse(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: Pane
    def __init__(self, pane: _Optional[_Union[Pane, _Mapping]] = ...) -> None: ...

class FocusPaneRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class FocusPaneResponse(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: Pane
    def __init__(self, pane: _Optional[_Union[Pane, _Mapping]] = ...) -> None: ...

class RenamePaneRequest(_message.Message):
    __slots__ = ("pane_id", "label")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    label: str
    def __init__(self, pane_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class RenamePaneResponse(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: Pane
    def __init__(self, pane: _Optional[_Union[Pane, _Mapping]] = ...) -> None: ...

class ClosePaneRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class ClosePaneResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SetPaneInputRequest(_message.Message):
    __slots__ = ("pane_id", "right_click")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    RIGHT_CLICK_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    right_click: RightClick
    def __init__(self, pane_id: _Optional[str] = ..., right_click: _Optional[_Union[RightClick, str]] = ...) -> None: ...

class SetPaneInputResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Process(_message.Message):
    __slots__ = ("pid", "name", "argv", "cmdline", "cwd")
    PID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGV_FIELD_NUMBER: _ClassVar[int]
    CMDLINE_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    pid: int
    name: str
    argv: _containers.RepeatedScalarFieldContainer[str]
    cmdline: str
    cwd: str
    def __init__(self, pid: _Optional[int] = ..., name: _Optional[str] = ..., argv: _Optional[_Iterable[str]] = ..., cmdline: _Optional[str] = ..., cwd: _Optional[str] = ...) -> None: ...

class PaneProcesses(_message.Message):
    __slots__ = ("pane_id", "shell_pid", "foreground_process_group_id", "foreground_processes")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SHELL_PID_FIELD_NUMBER: _ClassVar[int]
    FOREGROUND_PROCESS_GROUP_ID_FIELD_NUMBER: _ClassVar[int]
    FOREGROUND_PROCESSES_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    shell_pid: int
    foreground_process_group_id: int
    foreground_processes: _containers.RepeatedCompositeFieldContainer[Process]
    def __init__(self, pane_id: _Optional[str] = ..., shell_pid: _Optional[int] = ..., foreground_process_group_id: _Optional[int] = ..., foreground_processes: _Optional[_Iterable[_Union[Process, _Mapping]]] = ...) -> None: ...

class GetProcessInfoRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class GetProcessInfoResponse(_message.Message):
    __slots__ = ("process_info",)
    PROCESS_INFO_FIELD_NUMBER: _ClassVar[int]
    process_info: PaneProcesses
    def __init__(self, process_info: _Optional[_Union[PaneProcesses, _Mapping]] = ...) -> None: ...

class ExecPaneRequest(_message.Message):
    __slots__ = ("argv", "target_pane_id", "cwd", "env", "keep", "timeout_ms")
    class EnvEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ARGV_FIELD_NUMBER: _ClassVar[int]
    TARGET_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    ENV_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    argv: _containers.RepeatedScalarFieldContainer[str]
    target_pane_id: str
    cwd: str
    env: _containers.ScalarMap[str, str]
    keep: bool
    timeout_ms: int
    def __init__(self, argv: _Optional[_Iterable[str]] = ..., target_pane_id: _Optional[str] = ..., cwd: _Optional[str] = ..., env: _Optional[_Mapping[str, str]] = ..., keep: _Optional[bool] = ..., timeout_ms: _Optional[int] = ...) -> None: ...

class ExecPaneResponse(_message.Message):
    __slots__ = ("started", "output", "exit_code")
    STARTED_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
    started: Pane
    output: bytes
    exit_code: int
    def __init__(self, started: _Optional[_Union[Pane, _Mapping]] = ..., output: _Optional[bytes] = ..., exit_code: _Optional[int] = ...) -> None: ...
