from herdr.v1 import layout_pb2 as _layout_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from herdr.v1 import tab_pb2 as _tab_pb2
from herdr.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ZoomMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ZOOM_MODE_UNSPECIFIED: _ClassVar[ZoomMode]
    ZOOM_MODE_TOGGLE: _ClassVar[ZoomMode]
    ZOOM_MODE_ON: _ClassVar[ZoomMode]
    ZOOM_MODE_OFF: _ClassVar[ZoomMode]
ZOOM_MODE_UNSPECIFIED: ZoomMode
ZOOM_MODE_TOGGLE: ZoomMode
ZOOM_MODE_ON: ZoomMode
ZOOM_MODE_OFF: ZoomMode

class GetPaneLayoutRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class GetPaneLayoutResponse(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: _layout_pb2.TabLayout
    def __init__(self, layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class GetPaneEdgesRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class PaneEdges(_message.Message):
    __slots__ = ("pane_id", "left", "right", "up", "down", "layout")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    UP_FIELD_NUMBER: _ClassVar[int]
    DOWN_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    left: bool
    right: bool
    up: bool
    down: bool
    layout: _layout_pb2.TabLayout
    def __init__(self, pane_id: _Optional[str] = ..., left: _Optional[bool] = ..., right: _Optional[bool] = ..., up: _Optional[bool] = ..., down: _Optional[bool] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class GetPaneEdgesResponse(_message.Message):
    __slots__ = ("edges",)
    EDGES_FIELD_NUMBER: _ClassVar[int]
    edges: PaneEdges
    def __init__(self, edges: _Optional[_Union[PaneEdges, _Mapping]] = ...) -> None: ...

class GetPaneNeighborRequest(_message.Message):
    __slots__ = ("pane_id", "direction")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    direction: _layout_pb2.Direction
    def __init__(self, pane_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.Direction, str]] = ...) -> None: ...

class PaneNeighbor(_message.Message):
    __slots__ = ("pane_id", "direction", "neighbor_pane_id", "layout")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOR_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    direction: _layout_pb2.Direction
    neighbor_pane_id: str
    layout: _layout_pb2.TabLayout
    def __init__(self, pane_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.Direction, str]] = ..., neighbor_pane_id: _Optional[str] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class GetPaneNeighborResponse(_message.Message):
    __slots__ = ("neighbor",)
    NEIGHBOR_FIELD_NUMBER: _ClassVar[int]
    neighbor: PaneNeighbor
    def __init__(self, neighbor: _Optional[_Union[PaneNeighbor, _Mapping]] = ...) -> None: ...

class FocusNeighborRequest(_message.Message):
    __slots__ = ("pane_id", "direction")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    direction: _layout_pb2.Direction
    def __init__(self, pane_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.Direction, str]] = ...) -> None: ...

class FocusChange(_message.Message):
    __slots__ = ("changed", "reason", "source_pane_id", "focused_pane_id", "layout")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SOURCE_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: _layout_pb2.NoChangeReason
    source_pane_id: str
    focused_pane_id: str
    layout: _layout_pb2.TabLayout
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[_layout_pb2.NoChangeReason, str]] = ..., source_pane_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class FocusNeighborResponse(_message.Message):
    __slots__ = ("focus",)
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    focus: FocusChange
    def __init__(self, focus: _Optional[_Union[FocusChange, _Mapping]] = ...) -> None: ...

class ResizePaneRequest(_message.Message):
    __slots__ = ("pane_id", "direction", "amount")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    direction: _layout_pb2.Direction
    amount: float
    def __init__(self, pane_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.Direction, str]] = ..., amount: _Optional[float] = ...) -> None: ...

class ResizeChange(_message.Message):
    __slots__ = ("changed", "reason", "pane_id", "focused_pane_id", "layout")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: _layout_pb2.NoChangeReason
    pane_id: str
    focused_pane_id: str
    layout: _layout_pb2.TabLayout
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[_layout_pb2.NoChangeReason, str]] = ..., pane_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class ResizePaneResponse(_message.Message):
    __slots__ = ("resize",)
    RESIZE_FIELD_NUMBER: _ClassVar[int]
    resize: ResizeChange
    def __init__(self, resize: _Optional[_Union[ResizeChange, _Mapping]] = ...) -> None: ...

class ZoomPaneRequest(_message.Message):
    __slots__ = ("pane_id", "mode")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    mode: ZoomMode
    def __init__(self, pane_id: _Optional[str] = ..., mode: _Optional[_Union[ZoomMode, str]] = ...) -> None: ...

class ZoomChange(_message.Message):
    __slots__ = ("changed", "reason", "zoom_changed", "focus_changed", "zoomed", "pane_id", "focused_pane_id", "layout")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ZOOM_CHANGED_FIELD_NUMBER: _ClassVar[int]
    FOCUS_CHANGED_FIELD_NUMBER: _ClassVar[int]
    ZOOMED_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: _layout_pb2.NoChangeReason
    zoom_changed: bool
    focus_changed: bool
    zoomed: bool
    pane_id: str
    focused_pane_id: str
    layout: _layout_pb2.TabLayout
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[_layout_pb2.NoChangeReason, str]] = ..., zoom_changed: _Optional[bool] = ..., focus_changed: _Optional[bool] = ..., zoomed: _Optional[bool] = ..., pane_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class ZoomPaneResponse(_message.Message):
    __slots__ = ("zoom",)
    ZOOM_FIELD_NUMBER: _ClassVar[int]
    zoom: ZoomChange
    def __init__(self, zoom: _Optional[_Union[ZoomChange, _Mapping]] = ...) -> None: ...

class SwapPanesRequest(_message.Message):
    __slots__ = ("pane_id", "direction", "source_pane_id", "target_pane_id")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    SOURCE_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    direction: _layout_pb2.Direction
    source_pane_id: str
    target_pane_id: str
    def __init__(self, pane_id: _Optional[str] = ..., direction: _Optional[_Union[_layout_pb2.Direction, str]] = ..., source_pane_id: _Optional[str] = ..., target_pane_id: _Optional[str] = ...) -> None: ...

class SwapChange(_message.Message):
    __slots__ = ("changed", "reason", "source_pane_id", "target_pane_id", "focused_pane_id", "layout")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SOURCE_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: _layout_pb2.NoChangeReason
    source_pane_id: str
    target_pane_id: str
    focused_pane_id: str
    layout: _layout_pb2.TabLayout
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[_layout_pb2.NoChangeReason, str]] = ..., source_pane_id: _Optional[str] = ..., target_pane_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ...) -> None: ...

class SwapPanesResponse(_message.Message):
    __slots__ = ("swap",)
    SWAP_FIELD_NUMBER: _ClassVar[int]
    swap: SwapChange
    def __init__(self, swap: _Optional[_Union[SwapChange, _Mapping]] = ...) -> None: ...

class TabDestination(_message.Message):
    __slots__ = ("tab_id", "split", "target_pane_id", "ratio")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    SPLIT_FIELD_NUMBER: _ClassVar[int]
    TARGET_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    split: _layout_pb2.SplitDirection
    target_pane_id: str
    ratio: float
    def __init__(self, tab_id: _Optional[str] = ..., split: _Optional[_Union[_layout_pb2.SplitDirection, str]] = ..., target_pane_id: _Optional[str] = ..., ratio: _Optional[float] = ...) -> None: ...

class NewTabDestination(_message.Message):
    __slots__ = ("workspace_id", "label")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    label: str
    def __init__(self, workspace_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class NewWorkspaceDestination(_message.Message):
    __slots__ = ("label", "tab_label")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    TAB_LABEL_FIELD_NUMBER: _ClassVar[int]
    label: str
    tab_label: str
    def __init__(self, label: _Optional[str] = ..., tab_label: _Optional[str] = ...) -> None: ...

class MoveDestination(_message.Message):
    __slots__ = ("tab", "new_tab", "new_workspace")
    TAB_FIELD_NUMBER: _ClassVar[int]
    NEW_TAB_FIELD_NUMBER: _ClassVar[int]
    NEW_WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    tab: TabDestination
    new_tab: NewTabDestination
    new_workspace: NewWorkspaceDestination
    def __init__(self, tab: _Optional[_Union[TabDestination, _Mapping]] = ..., new_tab: _Optional[_Union[NewTabDestination, _Mapping]] = ..., new_workspace: _Optional[_Union[NewWorkspaceDestination, _Mapping]] = ...) -> None: ...

class MovePaneRequest(_message.Message):
    __slots__ = ("pane_id", "destination", "focus")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    DESTINATION_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    destination: MoveDestination
    focus: bool
    def __init__(self, pane_id: _Optional[str] = ..., destination: _Optional[_Union[MoveDestination, _Mapping]] = ..., focus: _Optional[bool] = ...) -> None: ...

class PaneMove(_message.Message):
    __slots__ = ("changed", "reason", "pane", "previous_pane_id", "previous_tab_id", "previous_workspace_id", "focused_pane_id", "source_layout", "target_layout", "created_tab", "created_workspace", "closed_tab_id", "closed_workspace_id")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PANE_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LAYOUT_FIELD_NUMBER: _ClassVar[int]
    TARGET_LAYOUT_FIELD_NUMBER: _ClassVar[int]
    CREATED_TAB_FIELD_NUMBER: _ClassVar[int]
    CREATED_WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    CLOSED_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    CLOSED_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: _layout_pb2.NoChangeReason
    pane: _pane_pb2.Pane
    previous_pane_id: str
    previous_tab_id: str
    previous_workspace_id: str
    focused_pane_id: str
    source_layout: _layout_pb2.TabLayout
    target_layout: _layout_pb2.TabLayout
    created_tab: _tab_pb2.Tab
    created_workspace: _workspace_pb2.Workspace
    closed_tab_id: str
    closed_workspace_id: str
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[_layout_pb2.NoChangeReason, str]] = ..., pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ..., previous_pane_id: _Optional[str] = ..., previous_tab_id: _Optional[str] = ..., previous_workspace_id: _Optional[str] = ..., focused_pane_id: _Optional[str] = ..., source_layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ..., target_layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ..., created_tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ..., created_workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., closed_tab_id: _Optional[str] = ..., closed_workspace_id: _Optional[str] = ...) -> None: ...

class MovePaneResponse(_message.Message):
    __slots__ = ("move_result",)
    MOVE_RESULT_FIELD_NUMBER: _ClassVar[int]
    move_result: PaneMove
    def __init__(self, move_result: _Optional[_Union[PaneMove, _Mapping]] = ...) -> None: ...
