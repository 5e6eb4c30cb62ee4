from herdr.v1 import input_pb2 as _input_pb2
from herdr.v1 import layout_pb2 as _layout_pb2
from herdr.v1 import notification_pb2 as _notification_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import screen_pb2 as _screen_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Chrome(_message.Message):
    __slots__ = ("borders", "outer_borders", "gaps", "scrollbars", "single_pane")
    BORDERS_FIELD_NUMBER: _ClassVar[int]
    OUTER_BORDERS_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    SCROLLBARS_FIELD_NUMBER: _ClassVar[int]
    SINGLE_PANE_FIELD_NUMBER: _ClassVar[int]
    borders: bool
    outer_borders: bool
    gaps: bool
    scrollbars: bool
    single_pane: bool
    def __init__(self, borders: _Optional[bool] = ..., outer_borders: _Optional[bool] = ..., gaps: _Optional[bool] = ..., scrollbars: _Optional[bool] = ..., single_pane: _Optional[bool] = ...) -> None: ...

class Viewport(_message.Message):
    __slots__ = ("size", "chrome")
    SIZE_FIELD_NUMBER: _ClassVar[int]
    CHROME_FIELD_NUMBER: _ClassVar[int]
    size: _screen_pb2.Size
    chrome: Chrome
    def __init__(self, size: _Optional[_Union[_screen_pb2.Size, _Mapping]] = ..., chrome: _Optional[_Union[Chrome, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("viewer_id", "viewport", "tab_id", "terminal_id", "takeover", "first_workspace_cwd", "notifications")
    VIEWER_ID_FIELD_NUMBER: _ClassVar[int]
    VIEWPORT_FIELD_NUMBER: _ClassVar[int]
    TAB_ID_FIELD_NUMBER: _ClassVar[int]
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    TAKEOVER_FIELD_NUMBER: _ClassVar[int]
    FIRST_WORKSPACE_CWD_FIELD_NUMBER: _ClassVar[int]
    NOTIFICATIONS_FIELD_NUMBER: _ClassVar[int]
    viewer_id: str
    viewport: Viewport
    tab_id: str
    terminal_id: str
    takeover: bool
    first_workspace_cwd: str
    notifications: bool
    def __init__(self, viewer_id: _Optional[str] = ..., viewport: _Optional[_Union[Viewport, _Mapping]] = ..., tab_id: _Optional[str] = ..., terminal_id: _Optional[str] = ..., takeover: _Optional[bool] = ..., first_workspace_cwd: _Optional[str] = ..., notifications: _Optional[bool] = ...) -> None: ...

class ViewerInput(_message.Message):
    __slots__ = ("terminal_id", "events")
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    terminal_id: str
    events: _containers.RepeatedCompositeFieldContainer[_input_pb2.Input]
    def __init__(self, terminal_id: _Optional[str] = ..., events: _Optional[_Iterable[_Union[_input_pb2.Input, _Mapping]]] = ...) -> None: ...

class OpenPopup(_message.Message):
    __slots__ = ("argv", "size")
    ARGV_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    argv: _containers.RepeatedScalarFieldContainer[str]
    size: _screen_pb2.Size
    def __init__(self, argv: _Optional[_Iterable[str]] = ..., size: _Optional[_Union[_screen_pb2.Size, _Mapping]] = ...) -> None: ...

class ScrollPosition(_message.Message):
    __slots__ = ("terminal_id", "offset_from_bottom")
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FROM_BOTTOM_FIELD_NUMBER: _ClassVar[int]
    terminal_id: str
    offset_from_bottom: int
    def __init__(self, terminal_id: _Optional[str] = ..., offset_from_bottom: _Optional[int] = ...) -> None: ...

class AttachRequest(_message.Message):
    __slots__ = ("hello", "viewport", "input", "drawn", "focused", "host", "open_popup", "popup_size", "scroll")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    VIEWPORT_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    OPEN_POPUP_FIELD_NUMBER: _ClassVar[int]
    POPUP_SIZE_FIELD_NUMBER: _ClassVar[int]
    SCROLL_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    viewport: Viewport
    input: ViewerInput
    drawn: int
    focused: bool
    host: _screen_pb2.HostTerminal
    open_popup: OpenPopup
    popup_size: _screen_pb2.Size
    scroll: ScrollPosition
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., viewport: _Optional[_Union[Viewport, _Mapping]] = ..., input: _Optional[_Union[ViewerInput, _Mapping]] = ..., drawn: _Optional[int] = ..., focused: _Optional[bool] = ..., host: _Optional[_Union[_screen_pb2.HostTerminal, _Mapping]] = ..., open_popup: _Optional[_Union[OpenPopup, _Mapping]] = ..., popup_size: _Optional[_Union[_screen_pb2.Size, _Mapping]] = ..., scroll: _Optional[_Union[ScrollPosition, _Mapping]] = ...) -> None: ...

class TerminalFrame(_message.Message):
    __slots__ = ("terminal_id", "frame")
    TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    terminal_id: str
    frame: _screen_pb2.ScreenFrame
    def __init__(self, terminal_id: _Optional[str] = ..., frame: _Optional[_Union[_screen_pb2.ScreenFrame, _Mapping]] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("layout", "terminals", "popup_terminal_id")
    class TerminalsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    TERMINALS_FIELD_NUMBER: _ClassVar[int]
    POPUP_TERMINAL_ID_FIELD_NUMBER: _ClassVar[int]
    layout: _layout_pb2.TabLayout
    terminals: _containers.ScalarMap[str, str]
    popup_terminal_id: str
    def __init__(self, layout: _Optional[_Union[_layout_pb2.TabLayout, _Mapping]] = ..., terminals: _Optional[_Mapping[str, str]] = ..., popup_terminal_id: _Optional[str] = ...) -> None: ...

class ViewUpdate(_message.Message):
    __slots__ = ("view", "frames")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    view: View
    frames: _containers.RepeatedCompositeFieldContainer[TerminalFrame]
    def __init__(self, view: _Optional[_Union[View, _Mapping]] = ..., frames: _Optional[_Iterable[_Union[TerminalFrame, _Mapping]]] = ...) -> None: ...

class AttachResponse(_message.Message):
    __slots__ = ("update", "notification", "clipboard", "bell", "window_title", "config_reloaded", "problem")
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    NOTIFICATION_FIELD_NUMBER: _ClassVar[int]
    CLIPBOARD_FIELD_NUMBER: _ClassVar[int]
    BELL_FIELD_NUMBER: _ClassVar[int]
    WINDOW_TITLE_FIELD_NUMBER: _ClassVar[int]
    CONFIG_RELOADED_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    update: ViewUpdate
    notification: _notification_pb2.Notification
    clipboard: str
    bell: str
    window_title: str
    config_reloaded: bool
    problem: str
    def __init__(self, update: _Optional[_Union[ViewUpdate, _Mapping]] = ..., notification: _Optional[_Union[_notification_pb2.Notification, _Mapping]] = ..., clipboard: _Optional[str] = ..., bell: _Optional[str] = ..., window_title: _Optional[str] = ..., config_reloaded: _Optional[bool] = ..., problem: _Optional[str] = ...) -> None: ...

class ClosePopupRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ClosePopupResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RunCommandRequest(_message.Message):
    __slots__ = ("command", "timeout_ms")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    command: str
    timeout_ms: int
    def __init__(self, command: _Optional[str] = ..., timeout_ms: _Optional[int] = ...) -> None: ...

class RunCommandResponse(_message.Message):
    __slots__ = ("exit_code", "output")
    EXIT_CODE_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    exit_code: int
    output: str
    def __init__(self, exit_code: _Optional[int] = ..., output: _Optional[str] = ...) -> None: ...

class UploadFileRequest(_message.Message):
    __slots__ = ("extension", "data")
    EXTENSION_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    extension: str
    data: bytes
    def __init__(self, extension: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class UploadFileResponse(_message.Message):
    __slots__ = ("path",)
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: str
    def __init__(self, path: _Optional[str] = ...) -> None: ...
