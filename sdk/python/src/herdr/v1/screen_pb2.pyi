from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Underline(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNDERLINE_UNSPECIFIED: _ClassVar[Underline]
    UNDERLINE_SINGLE: _ClassVar[Underline]
    UNDERLINE_DOUBLE: _ClassVar[Underline]
    UNDERLINE_CURLY: _ClassVar[Underline]
    UNDERLINE_DOTTED: _ClassVar[Underline]
    UNDERLINE_DASHED: _ClassVar[Underline]

class CursorShape(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CURSOR_SHAPE_UNSPECIFIED: _ClassVar[CursorShape]
    CURSOR_SHAPE_BLINKING_BLOCK: _ClassVar[CursorShape]
    CURSOR_SHAPE_BLOCK: _ClassVar[CursorShape]
    CURSOR_SHAPE_BLINKING_UNDERLINE: _ClassVar[CursorShape]
    CURSOR_SHAPE_UNDERLINE: _ClassVar[CursorShape]
    CURSOR_SHAPE_BLINKING_BAR: _ClassVar[CursorShape]
    CURSOR_SHAPE_BAR: _ClassVar[CursorShape]

class MouseTracking(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOUSE_TRACKING_UNSPECIFIED: _ClassVar[MouseTracking]
    MOUSE_TRACKING_PRESS: _ClassVar[MouseTracking]
    MOUSE_TRACKING_CLICK: _ClassVar[MouseTracking]
    MOUSE_TRACKING_DRAG: _ClassVar[MouseTracking]
    MOUSE_TRACKING_MOTION: _ClassVar[MouseTracking]
UNDERLINE_UNSPECIFIED: Underline
UNDERLINE_SINGLE: Underline
UNDERLINE_DOUBLE: Underline
UNDERLINE_CURLY: Underline
UNDERLINE_DOTTED: Underline
UNDERLINE_DASHED: Underline
CURSOR_SHAPE_UNSPECIFIED: CursorShape
CURSOR_SHAPE_BLINKING_BLOCK: CursorShape
CURSOR_SHAPE_BLOCK: CursorShape
CURSOR_SHAPE_BLINKING_UNDERLINE: CursorShape
CURSOR_SHAPE_UNDERLINE: CursorShape
CURSOR_SHAPE_BLINKING_BAR: CursorShape
CURSOR_SHAPE_BAR: CursorShape
MOUSE_TRACKING_UNSPECIFIED: MouseTracking
MOUSE_TRACKING_PRESS: MouseTracking
MOUSE_TRACKING_CLICK: MouseTracking
MOUSE_TRACKING_DRAG: MouseTracking
MOUSE_TRACKING_MOTION: MouseTracking

class Size(_message.Message):
    __slots__ = ("cols", "rows")
    COLS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    cols: int
    rows: int
    def __init__(self, cols: _Optional[int] = ..., rows: _Optional[int] = ...) -> None: ...

class Style(_message.Message):
    __slots__ = ("foreground", "background", "underline_color", "underline", "bold", "dim", "italic", "blink", "inverse", "hidden", "strikethrough", "link")
    FOREGROUND_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    UNDERLINE_COLOR_FIELD_NUMBER: _ClassVar[int]
    UNDERLINE_FIELD_NUMBER: _ClassVar[int]
    BOLD_FIELD_NUMBER: _ClassVar[int]
    DIM_FIELD_NUMBER: _ClassVar[int]
    ITALIC_FIELD_NUMBER: _ClassVar[int]
    BLINK_FIELD_NUMBER: _ClassVar[int]
    INVERSE_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    STRIKETHROUGH_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    foreground: int
    background: int
    underline_color: int
    underline: Underline
    bold: bool
    dim: bool
    italic: bool
    blink: bool
    inverse: bool
    hidden: bool
    strikethrough: bool
    link: str
    def __init__(self, foreground: _Optional[int] = ..., background: _Optional[int] = ..., underline_color: _Optional[int] = ..., underline: _Optional[_Union[Underline, str]] = ..., bold: _Optional[bool] = ..., dim: _Optional[bool] = ..., italic: _Optional[bool] = ..., blink: _Optional[bool] = ..., inverse: _Optional[bool] = ..., hidden: _Optional[bool] = ..., strikethrough: _Optional[bool] = ..., link: _Optional[str] = ...) -> None: ...

class Run(_message.Message):
    __slots__ = ("text", "style")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    text: str
    style: Style
    def __init__(self, text: _Optional[str] = ..., style: _Optional[_Union[Style, _Mapping]] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("index", "runs", "wrapped")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    WRAPPED_FIELD_NUMBER: _ClassVar[int]
    index: int
    runs: _containers.RepeatedCompositeFieldContainer[Run]
    wrapped: bool
    def __init__(self, index: _Optional[int] = ..., runs: _Optional[_Iterable[_Union[Run, _Mapping]]] = ..., wrapped: _Optional[bool] = ...) -> None: ...

class Cursor(_message.Message):
    __slots__ = ("row", "col", "visible", "shape")
    ROW_FIELD_NUMBER: _ClassVar[int]
    COL_FIELD_NUMBER: _ClassVar[int]
    VISIBLE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    row: int
    col: int
    visible: bool
    shape: CursorShape
    def __init__(self, row: _Optional[int] = ..., col: _Optional[int] = ..., visible: _Optional[bool] = ..., shape: _Optional[_Union[CursorShape, str]] = ...) -> None: ...

class ScreenModes(_message.Message):
    __slots__ = ("alternate_screen", "mouse", "takes_wheel", "keyboard_flags")
    ALTERNATE_SCREEN_FIELD_NUMBER: _ClassVar[int]
    MOUSE_FIELD_NUMBER: _ClassVar[int]
    TAKES_WHEEL_FIELD_NUMBER: _ClassVar[int]
    KEYBOARD_FLAGS_FIELD_NUMBER: _ClassVar[int]
    alternate_screen: bool
    mouse: MouseTracking
    takes_wheel: bool
    keyboard_flags: int
    def __init__(self, alternate_screen: _Optional[bool] = ..., mouse: _Optional[_Union[MouseTracking, str]] = ..., takes_wheel: _Optional[bool] = ..., keyboard_flags: _Optional[int] = ...) -> None: ...

class HistoryRange(_message.Message):
    __slots__ = ("epoch", "first_row", "screen_row")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    SCREEN_ROW_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    first_row: int
    screen_row: int
    def __init__(self, epoch: _Optional[int] = ..., first_row: _Optional[int] = ..., screen_row: _Optional[int] = ...) -> None: ...

class ScreenFrame(_message.Message):
    __slots__ = ("revision", "size", "full", "rows", "cursor", "modes", "history")
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MODES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    revision: int
    size: Size
    full: bool
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    cursor: Cursor
    modes: ScreenModes
    history: HistoryRange
    def __init__(self, revision: _Optional[int] = ..., size: _Optional[_Union[Size, _Mapping]] = ..., full: _Optional[bool] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., cursor: _Optional[_Union[Cursor, _Mapping]] = ..., modes: _Optional[_Union[ScreenModes, _Mapping]] = ..., history: _Optional[_Union[HistoryRange, _Mapping]] = ...) -> None: ...

class HostTerminal(_message.Message):
    __slots__ = ("foreground", "background", "palette", "cell_width", "cell_height")
    class PaletteEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: int
        def __init__(self, key: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...
    FOREGROUND_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    PALETTE_FIELD_NUMBER: _ClassVar[int]
    CELL_WIDTH_FIELD_NUMBER: _ClassVar[int]
    CELL_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    foreground: int
    background: int
    palette: _containers.ScalarMap[int, int]
    cell_width: int
    cell_height: int
    def __init__(self, foreground: _Optional[int] = ..., background: _Optional[int] = ..., palette: _Optional[_Mapping[int, int]] = ..., cell_width: _Optional[int] = ..., cell_height: _Optional[int] = ...) -> None: ...
