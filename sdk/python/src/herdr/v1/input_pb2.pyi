from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NamedKey(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NAMED_KEY_UNSPECIFIED: _ClassVar[NamedKey]
    NAMED_KEY_ENTER: _ClassVar[NamedKey]
    NAMED_KEY_ESCAPE: _ClassVar[NamedKey]
    NAMED_KEY_TAB: _ClassVar[NamedKey]
    NAMED_KEY_BACKSPACE: _ClassVar[NamedKey]
    NAMED_KEY_LEFT: _ClassVar[NamedKey]
    NAMED_KEY_RIGHT: _ClassVar[NamedKey]
    NAMED_KEY_UP: _ClassVar[NamedKey]
    NAMED_KEY_DOWN: _ClassVar[NamedKey]
    NAMED_KEY_HOME: _ClassVar[NamedKey]
    NAMED_KEY_END: _ClassVar[NamedKey]
    NAMED_KEY_PAGE_UP: _ClassVar[NamedKey]
    NAMED_KEY_PAGE_DOWN: _ClassVar[NamedKey]
    NAMED_KEY_INSERT: _ClassVar[NamedKey]
    NAMED_KEY_DELETE: _ClassVar[NamedKey]

class KeyAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    KEY_ACTION_UNSPECIFIED: _ClassVar[KeyAction]
    KEY_ACTION_REPEAT: _ClassVar[KeyAction]
    KEY_ACTION_RELEASE: _ClassVar[KeyAction]

class MouseButton(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOUSE_BUTTON_UNSPECIFIED: _ClassVar[MouseButton]
    MOUSE_BUTTON_LEFT: _ClassVar[MouseButton]
    MOUSE_BUTTON_MIDDLE: _ClassVar[MouseButton]
    MOUSE_BUTTON_RIGHT: _ClassVar[MouseButton]
    MOUSE_BUTTON_WHEEL_UP: _ClassVar[MouseButton]
    MOUSE_BUTTON_WHEEL_DOWN: _ClassVar[MouseButton]
    MOUSE_BUTTON_WHEEL_LEFT: _ClassVar[MouseButton]
    MOUSE_BUTTON_WHEEL_RIGHT: _ClassVar[MouseButton]

class MouseAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOUSE_ACTION_UNSPECIFIED: _ClassVar[MouseAction]
    MOUSE_ACTION_RELEASE: _ClassVar[MouseAction]
    MOUSE_ACTION_MOVE: _ClassVar[MouseAction]
NAMED_KEY_UNSPECIFIED: NamedKey
NAMED_KEY_ENTER: NamedKey
NAMED_KEY_ESCAPE: NamedKey
NAMED_KEY_TAB: NamedKey
NAMED_KEY_BACKSPACE: NamedKey
NAMED_KEY_LEFT: NamedKey
NAMED_KEY_RIGHT: NamedKey
NAMED_KEY_UP: NamedKey
NAMED_KEY_DOWN: NamedKey
NAMED_KEY_HOME: NamedKey
NAMED_KEY_END: NamedKey
NAMED_KEY_PAGE_UP: NamedKey
NAMED_KEY_PAGE_DOWN: NamedKey
NAMED_KEY_INSERT: NamedKey
NAMED_KEY_DELETE: NamedKey
KEY_ACTION_UNSPECIFIED: KeyAction
KEY_ACTION_REPEAT: KeyAction
KEY_ACTION_RELEASE: KeyAction
MOUSE_BUTTON_UNSPECIFIED: MouseButton
MOUSE_BUTTON_LEFT: MouseButton
MOUSE_BUTTON_MIDDLE: MouseButton
MOUSE_BUTTON_RIGHT: MouseButton
MOUSE_BUTTON_WHEEL_UP: MouseButton
MOUSE_BUTTON_WHEEL_DOWN: MouseButton
MOUSE_BUTTON_WHEEL_LEFT: MouseButton
MOUSE_BUTTON_WHEEL_RIGHT: MouseButton
MOUSE_ACTION_UNSPECIFIED: MouseAction
MOUSE_ACTION_RELEASE: MouseAction
MOUSE_ACTION_MOVE: MouseAction

class Input(_message.Message):
    __slots__ = ("key", "paste", "mouse", "focus", "raw")
    KEY_FIELD_NUMBER: _ClassVar[int]
    PASTE_FIELD_NUMBER: _ClassVar[int]
    MOUSE_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    key: Key
    paste: str
    mouse: Mouse
    focus: bool
    raw: bytes
    def __init__(self, key: _Optional[_Union[Key, _Mapping]] = ..., paste: _Optional[str] = ..., mouse: _Optional[_Union[Mouse, _Mapping]] = ..., focus: _Optional[bool] = ..., raw: _Optional[bytes] = ...) -> None: ...

class Key(_message.Message):
    __slots__ = ("character", "named", "function", "modifiers", "action", "shifted", "base_layout", "text", "original")
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    NAMED_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SHIFTED_FIELD_NUMBER: _ClassVar[int]
    BASE_LAYOUT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_FIELD_NUMBER: _ClassVar[int]
    character: int
    named: NamedKey
    function: int
    modifiers: int
    action: KeyAction
    shifted: int
    base_layout: int
    text: str
    original: bytes
    def __init__(self, character: _Optional[int] = ..., named: _Optional[_Union[NamedKey, str]] = ..., function: _Optional[int] = ..., modifiers: _Optional[int] = ..., action: _Optional[_Union[KeyAction, str]] = ..., shifted: _Optional[int] = ..., base_layout: _Optional[int] = ..., text: _Optional[str] = ..., original: _Optional[bytes] = ...) -> None: ...

class Mouse(_message.Message):
    __slots__ = ("action", "button", "col", "row", "modifiers")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    COL_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    action: MouseAction
    button: MouseButton
    col: int
    row: int
    modifiers: int
    def __init__(self, action: _Optional[_Union[MouseAction, str]] = ..., button: _Optional[_Union[MouseButton, str]] = ..., col: _Optional[int] = ..., row: _Optional[int] = ..., modifiers: _Optional[int] = ...) -> None: ...

class SendInputRequest(_message.Message):
    __slots__ = ("pane_id", "text", "keys", "events")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    text: str
    keys: _containers.RepeatedScalarFieldContainer[str]
    events: _containers.RepeatedCompositeFieldContainer[Input]
    def __init__(self, pane_id: _Optional[str] = ..., text: _Optional[str] = ..., keys: _Optional[_Iterable[str]] = ..., events: _Optional[_Iterable[_Union[Input, _Mapping]]] = ...) -> None: ...

class SendInputResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RunInPaneRequest(_message.Message):
    __slots__ = ("pane_id", "text")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    text: str
    def __init__(self, pane_id: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class RunInPaneResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SendTextRequest(_message.Message):
    __slots__ = ("pane_id", "text")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    text: str
    def __init__(self, pane_id: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class SendTextResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SendKeysRequest(_message.Message):
    __slots__ = ("pane_id", "keys")
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    pane_id: str
    keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, pane_id: _Optional[str] = ..., keys: _Optional[_Iterable[str]] = ...) -> None: ...

class SendKeysResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
