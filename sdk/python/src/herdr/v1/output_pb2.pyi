from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import screen_pb2 as _screen_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReadSource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    READ_SOURCE_UNSPECIFIED: _ClassVar[ReadSource]
    READ_SOURCE_VISIBLE: _ClassVar[ReadSource]
    READ_SOURCE_RECENT: _ClassVar[ReadSource]
    READ_SOURCE_RECENT_UNWRAPPED: _ClassVar[ReadSource]
    READ_SOURCE_DETECTION: _ClassVar[ReadSource]

class ReadFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    READ_FORMAT_UNSPECIFIED: _ClassVar[ReadFormat]
    READ_FORMAT_TEXT: _ClassVar[ReadFormat]
    READ_FORMAT_ANSI: _ClassVar[ReadFormat]

class OutputSince(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTPUT_SINCE_UNSPECIFIED: _ClassVar[OutputSince]
    OUTPUT_SINCE_COMMAND: _ClassVar[OutputSince]
    OUTPUT_SINCE_ALL: _ClassVar[OutputSince]
    OUTPUT_SINCE_NOW: _ClassVar[OutputSince]
READ_SOURCE_UNSPECIFIED: ReadSource
READ_SOURCE_VISIBLE: ReadSource
READ_SOURCE_RECENT: ReadSource
READ_SOURCE_RECENT_UNWRAPPED: ReadSource
READ_SOURCE_DETECTION: ReadSource
READ_FORMAT_UNSPECIFIED: ReadFormat
READ_FORMAT_TEXT: ReadFormat
READ_FORMAT_ANSI: ReadFormat
OUTPUT_SINCE_UNSPECIFIED: OutputSince
OUTPUT_SINCE_COMMAND: OutputSince
OUTPUT_SINCE_ALL: OutputSince
OUTPUT_SINCE_NOW: OutputSince

class PaneText(_message.Message):
    __slots__ = ("pane_id", "workspace_id", "tab_id", "source", "format", "text", "revision", "truncated")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    workspace_id: str
    tab_id: str
    source: ReadSource
    format: ReadFormat
    text: str
    revision: int
    truncated: bool
    def __init__(self, pane_id: _Optional[str] = ..., workspace_id: _Optional[str] = ..., tab_id: _Optional[str] = ..., source: _Optional[_Union[ReadSource, str]] = ..., format: _Optional[_Union[ReadFormat, str]] = ..., text: _Optional[str] = ..., revision: _Optional[int] = ..., truncated: _Optional[bool] = ...) -> None: ...

class ReadPaneRequest(_message.Message):
    __slots__ = ("pane_id", "source", "lines", "format")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    source: ReadSource
    lines: int
    format: ReadFormat
    def __init__(self, pane_id: _Optional[str] = ..., source: _Optional[_Union[ReadSource, str]] = ..., lines: _Optional[int] = ..., format: _Optional[_Union[ReadFormat, str]] = ...) -> None: ...

class ReadPaneResponse(_message.Message):
    __slots__ = ("read",)
    READ_FIELD_NUMBER: _ClassVar[int]
    read: PaneText
    def __init__(self, read: _Optional[_Union[PaneText, _Mapping]] = ...) -> None: ...

class OutputMatch(_message.Message):
    __slots__ = ("substring", "regex")
    SUBSTRING_FIELD_NUMBER: _ClassVar[int]
    REGEX_FIELD_NUMBER: _ClassVar[int]
    substring: str
    regex: str
    def __init__(self, substring: _Optional[str] = ..., regex: _Optional[str] = ...) -> None: ...

class WaitForOutputRequest(_message.Message):
    __slots__ = ("pane_id", "match", "source", "lines", "timeout_ms", "since", "format")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    match: OutputMatch
    source: ReadSource
    lines: int
    timeout_ms: int
    since: OutputSince
    format: ReadFormat
    def __init__(self, pane_id: _Optional[str] = ..., match: _Optional[_Union[OutputMatch, _Mapping]] = ..., source: _Optional[_Union[ReadSource, str]] = ..., lines: _Optional[int] = ..., timeout_ms: _Optional[int] = ..., since: _Optional[_Union[OutputSince, str]] = ..., format: _Optional[_Union[ReadFormat, str]] = ...) -> None: ...

class WaitForOutputResponse(_message.Message):
    __slots__ = ("pane_id", "revision", "matched_line", "read")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    MATCHED_LINE_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    revision: int
    matched_line: str
    read: PaneText
    def __init__(self, pane_id: _Optional[str] = ..., revision: _Optional[int] = ..., matched_line: _Optional[str] = ..., read: _Optional[_Union[PaneText, _Mapping]] = ...) -> None: ...

class WatchScreenRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class WatchScreenResponse(_message.Message):
    __slots__ = ("frame",)
    FRAME_FIELD_NUMBER: _ClassVar[int]
    frame: _screen_pb2.ScreenFrame
    def __init__(self, frame: _Optional[_Union[_screen_pb2.ScreenFrame, _Mapping]] = ...) -> None: ...

class WatchOutputRequest(_message.Message):
    __slots__ = ("pane_id",)
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    def __init__(self, pane_id: _Optional[str] = ...) -> None: ...

class WatchOutputResponse(_message.Message):
    __slots__ = ("data", "skipped_bytes")
    DATA_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_BYTES_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    skipped_bytes: int
    def __init__(self, data: _Optional[bytes] = ..., skipped_bytes: _Optional[int] = ...) -> None: ...

class ReadRowsRequest(_message.Message):
    __slots__ = ("pane_id", "start_row", "count")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    START_ROW_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    start_row: int
    count: int
    def __init__(self, pane_id: _Optional[str] = ..., start_row: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...

class ReadRowsResponse(_message.Message):
    __slots__ = ("history", "start_row", "rows")
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    START_ROW_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    history: _screen_pb2.HistoryRange
    start_row: int
    rows: _containers.RepeatedCompositeFieldContainer[_screen_pb2.Row]
    def __init__(self, history: _Optional[_Union[_screen_pb2.HistoryRange, _Mapping]] = ..., start_row: _Optional[int] = ..., rows: _Optional[_Iterable[_Union[_screen_pb2.Row, _Mapping]]] = ...) -> None: ...

class TextPosition(_message.Message):
    __slots__ = ("row", "col")
    ROW_FIELD_NUMBER: _ClassVar[int]
    COL_FIELD_NUMBER: _ClassVar[int]
    row: int
    col: int
    def __init__(self, row: _Optional[int] = ..., col: _Optional[int] = ...) -> None: ...

class SearchPaneRequest(_message.Message):
    __slots__ = ("pane_id", "text", "backward")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FROM_FIELD_NUMBER: _ClassVar[int]
    BACKWARD_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    text: str
    backward: bool
    def __init__(self, pane_id: _Optional[str] = ..., text: _Optional[str] = ..., backward: _Optional[bool] = ..., **kwargs) -> None: ...

class SearchPaneResponse(_message.Message):
    __slots__ = ("history", "start", "end")
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    history: _screen_pb2.HistoryRange
    start: TextPosition
    end: TextPosition
    def __init__(self, history: _Optional[_Union[_screen_pb2.HistoryRange, _Mapping]] = ..., start: _Optional[_Union[TextPosition, _Mapping]] = ..., end: _Optional[_Union[TextPosition, _Mapping]] = ...) -> None: ...
