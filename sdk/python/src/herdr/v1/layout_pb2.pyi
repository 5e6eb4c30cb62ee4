from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SplitDirection(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SPLIT_DIRECTION_UNSPECIFIED: _ClassVar[SplitDirection]
    SPLIT_DIRECTION_RIGHT: _ClassVar[SplitDirection]
    SPLIT_DIRECTION_DOWN: _ClassVar[SplitDirection]

class Direction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIRECTION_UNSPECIFIED: _ClassVar[Direction]
    DIRECTION_LEFT: _ClassVar[Direction]
    DIRECTION_RIGHT: _ClassVar[Direction]
    DIRECTION_UP: _ClassVar[Direction]
    DIRECTION_DOWN: _ClassVar[Direction]

class NoChangeReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NO_CHANGE_REASON_UNSPECIFIED: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_NO_NEIGHBOR: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_UNCHANGED: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_SINGLE_PANE: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_ALREADY_ZOOMED: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_ALREADY_UNZOOMED: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_SAME_PANE: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_NOT_FOUND: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_CROSS_TAB: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_SAME_TAB: _ClassVar[NoChangeReason]
    NO_CHANGE_REASON_ZOOMED_TAB: _ClassVar[NoChangeReason]
SPLIT_DIRECTION_UNSPECIFIED: SplitDirection
SPLIT_DIRECTION_RIGHT: SplitDirection
SPLIT_DIRECTION_DOWN: SplitDirection
DIRECTION_UNSPECIFIED: Direction
DIRECTION_LEFT: Direction
DIRECTION_RIGHT: Direction
DIRECTION_UP: Direction
DIRECTION_DOWN: Direction
NO_CHANGE_REASON_UNSPECIFIED: NoChangeReason
NO_CHANGE_REASON_NO_NEIGHBOR: NoChangeReason
NO_CHANGE_REASON_UNCHANGED: NoChangeReason
NO_CHANGE_REASON_SINGLE_PANE: NoChangeReason
NO_CHANGE_REASON_ALREADY_ZOOMED: NoChangeReason
NO_CHANGE_REASON_ALREADY_UNZOOMED: NoChangeReason
NO_CHANGE_REASON_SAME_PANE: NoChangeReason
NO_CHANGE_REASON_NOT_FOUND: NoChangeReason
NO_CHANGE_REASON_CROSS_TAB: NoChangeReason
NO_CHANGE_REASON_SAME_TAB: NoChangeReason
NO_CHANGE_REASON_ZOOMED_TAB: NoChangeReason

class Rect(_message.Message):
    __slots__ = ("x", "y", "width", "height")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    width: int
    height: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class PanePlacement(_message.Message):
    __slots__ = ("pane_id", "focused", "rect", "content")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    RECT_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    focused: bool
    rect: Rect
    content: Rect
    def __init__(self, pane_id: _Optional[str] = ..., focused: _Optional[bool] = ..., rect: _Optional[_Union[Rect, _Mapping]] = ..., content: _Optional[_Union[Rect, _Mapping]] = ...) -> None: ...

class SplitPlacement(_message.Message):
    __slots__ = ("id", "direction", "ratio", "rect", "path")
    ID_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    RECT_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    id: str
    direction: SplitDirection
    ratio: float
    rect: Rect
    path: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, id: _Optional[str] = ..., direction: _Optional[_Union[SplitDirection, str]] = ..., ratio: _Optional[float] = ..., rect: _Optional[_Union[Rect, _Mapping]] = ..., path: _Optional[_Iterable[bool]] = ...) -> None: ...

class TabLayout(_message.Message):
    __slots__ = ("workspace_id", "tab_id", "zoomed", "area", "focused_pane_id", "panes", "splits")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    ZOOMED_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    PANES_FIELD_NUMBER: _ClassVar[int]
    SPLITS_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    tab_id: str
    zoomed: bool
    area: Rect
    focused_pane_id: str
    panes: _containers.RepeatedCompositeFieldContainer[PanePlacement]
    splits: _containers.RepeatedCompositeFieldContainer[SplitPlacement]
    def __init__(self, workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., zoomed: _Optional[bool] = ..., area: _Optional[_Union[Rect, _Mapping]] = ..., focused_pane_id: _Optional[str] = ..., panes: _Optional[_Iterable[_Union[PanePlacement, _Mapping]]] = ..., splits: _Optional[_Iterable[_Union[SplitPlacement, _Mapping]]] = ...) -> None: ...

class LayoutNode(_message.Message):
    __slots__ = ("pane", "split")
    PANE_FIELD_NUMBER: _ClassVar[int]
    SPLIT_FIELD_NUMBER: _ClassVar[int]
    pane: LayoutPane
    split: LayoutSplit
    def __init__(self, pane: _Optional[_Union[LayoutPane, _Mapping]] = ..., split: _Optional[_Union[LayoutSplit, _Mapping]] = ...) -> None: ...

class LayoutPane(_message.Message):
    __slots__ = ("pane_id", "label", "cwd", "command", "env")
    class EnvEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    ENV_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    label: str
    cwd: str
    command: _containers.RepeatedScalarFieldContainer[str]
    env: _containers.ScalarMap[str, str]
    def __init__(self, pane_id: _Optional[str] = ..., label: _Optional[str] = ..., cwd: _Optional[str] = ..., command: _Optional[_Iterable[str]] = ..., env: _Optional[_Mapping[str, str]] = ...) -> None: ...

class LayoutSplit(_message.Message):
    __slots__ = ("direction", "ratio", "first", "second")
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    direction: SplitDirection
    ratio: float
    first: LayoutNode
    second: LayoutNode
    def __init__(self, direction: _Optional[_Union[SplitDirection, str]] = ..., ratio: _Optional[float] = ..., first: _Optional[_Union[LayoutNode, _Mapping]] = ..., second: _Optional[_Union[LayoutNode, _Mapping]] = ...) -> None: ...

class LayoutDescription(_message.Message):
    __slots__ = ("workspace_id", "tab_id", "zoomed", "focused_pane_id", "root")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    ZOOMED_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_PANE_ID_FIELD_NUMBER: _ClassVar[int]
    ROOT_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    tab_id: str
    zoomed: bool
    focused_pane_id: str
    root: LayoutNode
    def __init__(self, workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., zoomed: _Optional[bool] = ..., focused_pane_id: _Optional[str] = ..., root: _Optional[_Union[LayoutNode, _Mapping]] = ...) -> None: ...

class ExportLayoutRequest(_message.Message):
    __slots__ = ("tab_id", "pane_id")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    pane_id: str
    def __init__(self, tab_id: _Optional[str] = ..., pane_id: _Optional[str] = ...) -> None: ...

class ExportLayoutResponse(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: LayoutDescription
    def __init__(self, layout: _Optional[_Union[LayoutDescription, _Mapping]] = ...) -> None: ...

class ApplyLayoutRequest(_message.Message):
    __slots__ = ("root", "workspace_id", "tab_id", "tab_label", "focus", "force")
    ROOT_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_LABEL_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    root: LayoutNode
    workspace_id: str
    tab_id: str
    tab_label: str
    focus: bool
    force: bool
    def __init__(self, root: _Optional[_Union[LayoutNode, _Mapping]] = ..., workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., tab_label: _Optional[str] = ..., focus: _Optional[bool] = ..., force: _Optional[bool] = ...) -> None: ...

class ApplyLayoutResponse(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: LayoutDescription
    def __init__(self, layout: _Optional[_Union[LayoutDescription, _Mapping]] = ...) -> None: ...

class SetSplitRatioRequest(_message.Message):
    __slots__ = ("tab_id", "pane_id", "path", "ratio")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    pane_id: str
    path: _containers.RepeatedScalarFieldContainer[bool]
    ratio: float
    def __init__(self, tab_id: _Optional[str] = ..., pane_id: _Optional[str] = ..., path: _Optional[_Iterable[bool]] = ..., ratio: _Optional[float] = ...) -> None: ...

class SetSplitRatioResponse(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: LayoutDescription
    def __init__(self, layout: _Optional[_Union[LayoutDescription, _Mapping]] = ...) -> None: ...

class EvenLayoutRequest(_message.Message):
    __slots__ = ("tab_id", "pane_id")
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    tab_id: str
    pane_id: str
    def __init__(self, tab_id: _Optional[str] = ..., pane_id: _Optional[str] = ...) -> None: ...

class EvenLayoutResponse(_message.Message):
    __slots__ = ("layout",)
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    layout: LayoutDescription
    def __init__(self, layout: _Optional[_Union[LayoutDescription, _Mapping]] = ...) -> None: ...
