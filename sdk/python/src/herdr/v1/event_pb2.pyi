from herdr.v1 import agent_pb2 as _agent_pb2
from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from herdr.v1 import layout_pb2 as _layout_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from herdr.v1 import tab_pb2 as _tab_pb2
from herdr.v1 import workspace_pb2 as _workspace_pb2
from herdr.v1 import worktree_pb2 as _worktree_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Snapshot(_message.Message):
    __slots__ = ("version", "protocol", "focused_workspace_id", "focused_tab_id", "focused_pane_id", "workspaces", "tabs", "panes", "layouts", "agents", "seq")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    TABS_FIELD_NUMBER: _ClassVar[int]
    PANES_FIELD_NUMBER: _ClassVar[int]
    LAYOUTS_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    version: str
    protocol: int
    focused_workspace_id: str
    focused_tab_id: str
    focused_pane_id: str
    workspaces: _containers.RepeatedCompositeFieldContainer[_workspace_pb2.Workspace]
    tabs: _containers.RepeatedCompositeFieldContainer[_tab_pb2.Tab]
    panes: _containers.RepeatedCompositeFieldContainer[_pane_pb2.Pane]
    layouts: _containers.RepeatedCompositeFieldContainer[_layout_pb2.TabLayout]
    agents: _containers.RepeatedCompositeFieldContainer[_agent_pb2.Agent]
    seq: int
    def __init__(self, version: _Optional[str] = ..., protocol: _Optional[int] = ..., focused_workspace_id: _Optional[str] = ..., focused_tab_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., workspaces: _Optional[_Iterable[_Union[_workspace_pb2.Workspace, _Mapping]]] = ..., tabs: _Optional[_Iterable[_Union[_tab_pb2.Tab, _Mapping]]] = ..., panes: _Optional[_Iterable[_Union[_pane_pb2.Pane, _Mapping]]] = ..., layouts: _Optional[_Iterable[_Union[_layout_pb2.TabLayout, _Mapping]]] = ..., agents: _Optional[_Iterable[_Union[_agent_pb2.Agent, _Mapping]]] = ..., seq: _Optional[int] = ...) -> None: ...

class GetSnapshotRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetSnapshotResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: Snapshot
    def __init__(self, snapshot: _Optional[_Union[Snapshot, _Mapping]] = ...) -> None: ...

class WorkspaceEvent(_message.Message):
    __slots__ = ("workspace",)
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    workspace: _workspace_pb2.Workspace
    def __init__(self, workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ...) -> None: ...

class WorkspaceIdEvent(_message.Message):
    __slots__ = ("workspace_id",)
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    def __init__(self, workspace_id: _Optional[str] = ...) -> None: ...

class WorkspaceClosedEvent(_message.Message):
    __slots__ = ("workspace_id", "workspace")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    workspace: _workspace_pb2.Workspace
    def __init__(self, workspace_id: _Optional[str] = ..., workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ...) -> None: ...

class WorkspaceRenamedEvent(_message.Message):
    __slots__ = ("workspace_id", "label")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    label: str
    def __init__(self, workspace_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class WorkspaceMovedEvent(_message.Message):
    __slots__ = ("workspace_id", "insert_index", "workspaces")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    INSERT_INDEX_FIELD_NUMBER: _ClassVar[int]
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    insert_index: int
    workspaces: _containers.RepeatedCompositeFieldContainer[_workspace_pb2.Workspace]
    def __init__(self, workspace_id: _Optional[str] = ..., insert_index: _Optional[int] = ..., workspaces: _Optional[_Iterable[_Union[_workspace_pb2.Workspace, _Mapping]]] = ...) -> None: ...

class WorkspaceReorderedEvent(_message.Message):
    __slots__ = ("workspace_ids", "before_workspace_id", "workspaces")
    WORKSPACE_IDS_FIELD_NUMBER: _ClassVar[int]
    BEFORE_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    workspace_ids: _containers.RepeatedScalarFieldContainer[str]
    before_workspace_id: str
    workspaces: _containers.RepeatedCompositeFieldContainer[_workspace_pb2.Workspace]
    def __init__(self, workspace_ids: _Optional[_Iterable[str]] = ..., before_workspace_id: _Optional[str] = ..., workspaces: _Optional[_Iterable[_Union[_workspace_pb2.Workspace, _Mapping]]] = ...) -> None: ...

class WorktreeEvent(_message.Message):
    __slots__ = ("workspace", "worktree", "already_open")
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_FIELD_NUMBER: _ClassVar[int]
    ALREADY_OPEN_FIELD_NUMBER: _ClassVar[int]
    workspace: _workspace_pb2.Workspace
    worktree: _worktree_pb2.Worktree
    already_open: bool
    def __init__(self, workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., worktree: _Optional[_Union[_worktree_pb2.Worktree, _Mapping]] = ..., already_open: _Optional[bool] = ...) -> None: ...

class WorktreeRemovedEvent(_message.Message):
    __slots__ = ("workspace_id", "workspace", "worktree", "forced")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_FIELD_NUMBER: _ClassVar[int]
    FORCED_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    workspace: _workspace_pb2.Workspace
    worktree: _worktree_pb2.Worktree
    forced: bool
    def __init__(self, workspace_id: _Optional[str] = ..., workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., worktree: _Optional[_Union[_worktree_pb2.Worktree, _Mapping]] = ..., forced: _Optional[bool] = ...) -> None: ...

class TabEvent(_message.Message):
    __slots__ = ("tab",)
    TAB_FIELD_NUMBER: _ClassVar[int]
    tab: _tab_pb2.Tab
    def __init__(self, tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ...) -> None: ...

class TabIdEvent(_message.Message):
    __slots__ = ("tab_id", "workspace_id")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    workspace_id: str
    def __init__(self, tab_id: _Optional[str] = ..., workspace_id: _Optional[str] = ...) -> None: ...

class TabRenamedEvent(_message.Message):
    __slots__ = ("tab_id", "workspace_id", "label")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    workspace_id: str
    label: str
    def __init__(self, tab_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class TabMovedEvent(_message.Message):
    __slots__ = ("tab_id", "workspace_id", "insert_index", "tabs")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    INSERT_INDEX_FIELD_NUMBER: _ClassVar[int]
    TABS_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    workspace_id: str
    insert_index: int
    tabs: _containers.RepeatedCompositeFieldContainer[_tab_pb2.Tab]
    def __init__(self, tab_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., insert_index: _Optional[int] = ..., tabs: _Optional[_Iterable[_Union[_tab_pb2.Tab, _Mapping]]] = ...) -> None: ...

class PaneEvent(_message.Message):
    __slots__ = ("pane",)
    PANE_FIELD_NUMBER: _ClassVar[int]
    pane: _pane_pb2.Pane
    def __init__(self, pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ...) -> None: ...

class PaneIdEvent(_message.Message):
    __slots__ = ("pane_id", "workspace_id")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ...) -> None: ...

class PaneExitedEvent(_message.Message):
    __slots__ = ("pane_id", "workspace_id", "exit_code")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    exit_code: int
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., exit_code: _Optional[int] = ...) -> None: ...

class PaneMovedEvent(_message.Message):
    __slots__ = ("pane", "previous_pane_id", "previous_tab_id", "previous_workspace_id", "created_tab", "created_workspace", "closed_tab_id", "closed_workspace_id")
    PANE_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    CREATED_TAB_FIELD_NUMBER: _ClassVar[int]
    CREATED_WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    CLOSED_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    CLOSED_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    pane: _pane_pb2.Pane
    previous_pane_id: str
    previous_tab_id: str
    previous_workspace_id: str
    created_tab: _tab_pb2.Tab
    created_workspace: _workspace_pb2.Workspace
    closed_tab_id: str
    closed_workspace_id: str
    def __init__(self, pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ..., previous_pane_id: _Optional[str] = ..., previous_tab_id: _Optional[str] = ..., previous_workspace_id: _Optional[str] = ..., created_tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ..., created_workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., closed_tab_id: _Optional[str] = ..., closed_workspace_id: _Optional[str] = ...) -> None: ...

class AgentDetectedEvent(_message.Message):
    __slots__ = ("pane_id", "workspace_id", "agent", "released", "final_status")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    FINAL_STATUS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    agent: str
    released: bool
    final_status: _agent_state_pb2.AgentStatus
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., agent: _Optional[str] = ..., released: _Optional[bool] = ..., final_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ...) -> None: ...

class AgentStatusEvent(_message.Message):
    __slots__ = ("pane_id", "workspace_id", "agent_status", "agent", "title", "display_agent", "state_labels")
    class StateLabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_AGENT_FIELD_NUMBER: _ClassVar[int]
    STATE_LABELS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    agent_status: _agent_state_pb2.AgentStatus
    agent: str
    title: str
    display_agent: str
    state_labels: _containers.ScalarMap[str, str]
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., agent_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., agent: _Optional[str] = ..., title: _Optional[str] = ..., display_agent: _Optional[str] = ..., state_labels: _Optional[_Mapping[str, str]] = ...) -> None: ...

class AgentEvent(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: _agent_pb2.Agent
    def __init__(self, agent: _Optional[_Union[_agent_pb2.Agent, _Mapping]] = ...) -> None: ...

class PaneScrollEvent(_message.Message):
    __slots__ = ("pane_id", "workspace_id", "scroll")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    SCROLL_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    scroll: _pane_pb2.PaneScroll
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., scroll: _Optional[_Union[_pane_pb2.PaneScroll, _Mapping]] = ...) -> None: ...

class LayoutEvent(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: _layout_pb2.TabLayout
    def __init__(self, layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seq", "workspace_created", "workspace_updated", "workspace_metadata_updated", "workspace_focused", "workspace_renamed", "workspace_closed", "workspace_moved", "workspace_reordered", "worktree_created", "worktree_opened", "worktree_removed", "tab_created", "tab_updated", "tab_focused", "tab_renamed", "tab_closed", "tab_moved", "pane_created", "pane_updated", "pane_focused", "pane_closed", "pane_exited", "pane_moved", "pane_agent_detected", "pane_agent_status_changed", "pane_scroll_changed", "agent_updated", "agent_removed", "layout_updated")
    SEQ_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_CREATED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_UPDATED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_METADATA_UPDATED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_FOCUSED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_RENAMED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_CLOSED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_MOVED_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_REORDERED_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_CREATED_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_OPENED_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_REMOVED_FIELD_NUMBER: _ClassVar[int]
    TAB_CREATED_FIELD_NUMBER: _ClassVar[int]
    TAB_UPDATED_FIELD_NUMBER: _ClassVar[int]
    TAB_FOCUSED_FIELD_NUMBER: _ClassVar[int]
    TAB_RENAMED_FIELD_NUMBER: _ClassVar[int]
    TAB_CLOSED_FIELD_NUMBER: _ClassVar[int]
    TAB_MOVED_FIELD_NUMBER: _ClassVar[int]
    PANE_CREATED_FIELD_NUMBER: _ClassVar[int]
    PANE_UPDATED_FIELD_NUMBER: _ClassVar[int]
    PANE_FOCUSED_FIELD_NUMBER: _ClassVar[int]
    PANE_CLOSED_FIELD_NUMBER: _ClassVar[int]
    PANE_EXITED_FIELD_NUMBER: _ClassVar[int]
    PANE_MOVED_FIELD_NUMBER: _ClassVar[int]
    PANE_AGENT_DETECTED_FIELD_NUMBER: _ClassVar[int]
    PANE_AGENT_STATUS_CHANGED_FIELD_NUMBER: _ClassVar[int]
    PANE_SCROLL_CHANGED_FIELD_NUMBER: _ClassVar[int]
    AGENT_UPDATED_FIELD_NUMBER: _ClassVar[int]
    AGENT_REMOVED_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_UPDATED_FIELD_NUMBER: _ClassVar[int]
    seq: int
    workspace_created: WorkspaceEvent
    workspace_updated: WorkspaceEvent
    workspace_metadata_updated: WorkspaceEvent
    workspace_focused: WorkspaceIdEvent
    workspace_renamed: WorkspaceRenamedEvent
    workspace_closed: WorkspaceClosedEvent
    workspace_moved: WorkspaceMovedEvent
    workspace_reordered: WorkspaceReorderedEvent
    worktree_created: WorktreeEvent
    worktree_opened: WorktreeEvent
    worktree_removed: WorktreeRemovedEvent
    tab_created: TabEvent
    tab_updated: TabEvent
    tab_focused: TabIdEvent
    tab_renamed: TabRenamedEvent
    tab_closed: TabIdEvent
    tab_moved: TabMovedEvent
    pane_created: PaneEvent
    pane_updated: PaneEvent
    pane_focused: PaneIdEvent
    pane_closed: PaneIdEvent
    pane_exited: PaneExitedEvent
    pane_moved: PaneMovedEvent
    pane_agent_detected: AgentDetectedEvent
    pane_agent_status_changed: AgentStatusEvent
    pane_scroll_changed: PaneScrollEvent
    agent_updated: AgentEvent
    agent_removed: PaneIdEvent
    layout_updated: LayoutEvent
    def __init__(self, seq: _Optional[int] = ..., workspace_created: _Optional[_Union[WorkspaceEvent, _Mapping]] = ..., workspace_updated: _Optional[_Union[WorkspaceEvent, _Mapping]] = ..., workspace_metadata_updated: _Optional[_Union[WorkspaceEvent, _Mapping]] = ..., workspace_focused: _Optional[_Union[WorkspaceIdEvent, _Mapping]] = ..., workspace_renamed: _Optional[_Union[WorkspaceRenamedEvent, _Mapping]] = ..., workspace_closed: _Optional[_Union[WorkspaceClosedEvent, _Mapping]] = ..., workspace_moved: _Optional[_Union[WorkspaceMovedEvent, _Mapping]] = ..., workspace_reordered: _Optional[_Union[WorkspaceReorderedEvent, _Mapping]] = ..., worktree_created: _Optional[_Union[WorktreeEvent, _Mapping]] = ..., worktree_opened: _Optional[_Union[WorktreeEvent, _Mapping]] = ..., worktree_removed: _Optional[_Union[WorktreeRemovedEvent, _Mapping]] = ..., tab_created: _Optional[_Union[TabEvent, _Mapping]] = ..., tab_updated: _Optional[_Union[TabEvent, _Mapping]] = ..., tab_focused: _Optional[_Union[TabIdEvent, _Mapping]] = ..., tab_renamed: _Optional[_Union[TabRenamedEvent, _Mapping]] = ..., tab_closed: _Optional[_Union[TabIdEvent, _Mapping]] = ..., tab_moved: _Optional[_Union[TabMovedEvent, _Mapping]] = ..., pane_created: _Optional[_Union[PaneEvent, _Mapping]] = ..., pane_updated: _Optional[_Union[PaneEvent, _Mapping]] = ..., pane_focused: _Optional[_Union[PaneIdEvent, _Mapping]] = ..., pane_closed: _Optional[_Union[PaneIdEvent, _Mapping]] = ..., pane_exited: _Optional[_Union[PaneExitedEvent, _Mapping]] = ..., pane_moved: _Optional[_Union[PaneMovedEvent, _Mapping]] = ..., pane_agent_detected: _Optional[_Union[AgentDetectedEvent, _Mapping]] = ..., pane_agent_status_changed: _Optional[_Union[AgentStatusEvent, _Mapping]] = ..., pane_scroll_changed: _Optional[_Union[PaneScrollEvent, _Mapping]] = ..., agent_updated: _Optional[_Union[AgentEvent, _Mapping]] = ..., agent_removed: _Optional[_Union[PaneIdEvent, _Mapping]] = ..., layout_updated: _Optional[_Union[LayoutEvent, _Mapping]] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = ("snapshot", "after", "types", "workspace_id", "pane_id")
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    snapshot: bool
    after: int
    types: _containers.RepeatedScalarFieldContainer[str]
    workspace_id: str
    pane_id: str
    def __init__(self, snapshot: _Optional[bool] = ..., after: _Optional[int] = ..., types: _Optional[_Iterable[str]] = ..., workspace_id: _Optional[str] = ..., pane_id: _Optional[str] = ...) -> None: ...

class EventsStarted(_message.Message):
    __slots__ = ("seq",)
    SEQ_FIELD_NUMBER: _ClassVar[int]
    seq: int
    def __init__(self, seq: _Optional[int] = ...) -> None: ...

class EventsMissed(_message.Message):
    __slots__ = ("seq",)
    SEQ_FIELD_NUMBER: _ClassVar[int]
    seq: int
    def __init__(self, seq: _Optional[int] = ...) -> None: ...

class WatchEventsResponse(_message.Message):
    __slots__ = ("started", "snapshot", "event", "missed")
    STARTED_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    started: EventsStarted
    snapshot: Snapshot
    event: Event
    missed: EventsMissed
    def __init__(self, started: _Optional[_Union[EventsStarted, _Mapping]] = ..., snapshot: _Optional[_Union[Snapshot, _Mapping]] = ..., event: _Optional[_Union[Event, _Mapping]] = ..., missed: _Optional[_Union[EventsMissed, _Mapping]] = ...) -> None: ...
