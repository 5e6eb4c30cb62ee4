from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NotificationSound(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NOTIFICATION_SOUND_UNSPECIFIED: _ClassVar[NotificationSound]
    NOTIFICATION_SOUND_NONE: _ClassVar[NotificationSound]
    NOTIFICATION_SOUND_DONE: _ClassVar[NotificationSound]
    NOTIFICATION_SOUND_REQUEST: _ClassVar[NotificationSound]

class Corner(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CORNER_UNSPECIFIED: _ClassVar[Corner]
    CORNER_TOP_LEFT: _ClassVar[Corner]
    CORNER_TOP_RIGHT: _ClassVar[Corner]
    CORNER_BOTTOM_LEFT: _ClassVar[Corner]
    CORNER_BOTTOM_RIGHT: _ClassVar[Corner]

class NotificationReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NOTIFICATION_REASON_UNSPECIFIED: _ClassVar[NotificationReason]
    NOTIFICATION_REASON_SHOWN: _ClassVar[NotificationReason]
    NOTIFICATION_REASON_DISABLED: _ClassVar[NotificationReason]
    NOTIFICATION_REASON_RATE_LIMITED: _ClassVar[NotificationReason]
    NOTIFICATION_REASON_NO_FOREGROUND_CLIENT: _ClassVar[NotificationReason]
    NOTIFICATION_REASON_BUSY: _ClassVar[NotificationReason]

class WindowTitleReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    WINDOW_TITLE_REASON_UNSPECIFIED: _ClassVar[WindowTitleReason]
    WINDOW_TITLE_REASON_SET: _ClassVar[WindowTitleReason]
    WINDOW_TITLE_REASON_CLEARED: _ClassVar[WindowTitleReason]
    WINDOW_TITLE_REASON_NO_FOREGROUND_CLIENT: _ClassVar[WindowTitleReason]
NOTIFICATION_SOUND_UNSPECIFIED: NotificationSound
NOTIFICATION_SOUND_NONE: NotificationSound
NOTIFICATION_SOUND_DONE: NotificationSound
NOTIFICATION_SOUND_REQUEST: NotificationSound
CORNER_UNSPECIFIED: Corner
CORNER_TOP_LEFT: Corner
CORNER_TOP_RIGHT: Corner
CORNER_BOTTOM_LEFT: Corner
CORNER_BOTTOM_RIGHT: Corner
NOTIFICATION_REASON_UNSPECIFIED: NotificationReason
NOTIFICATION_REASON_SHOWN: NotificationReason
NOTIFICATION_REASON_DISABLED: NotificationReason
NOTIFICATION_REASON_RATE_LIMITED: NotificationReason
NOTIFICATION_REASON_NO_FOREGROUND_CLIENT: NotificationReason
NOTIFICATION_REASON_BUSY: NotificationReason
WINDOW_TITLE_REASON_UNSPECIFIED: WindowTitleReason
WINDOW_TITLE_REASON_SET: WindowTitleReason
WINDOW_TITLE_REASON_CLEARED: WindowTitleReason
WINDOW_TITLE_REASON_NO_FOREGROUND_CLIENT: WindowTitleReason

class Notification(_message.Message):
    __slots__ = ("title", "body", "sound", "position", "pane_id")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    SOUND_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PANE_ID_FIELD_NUMBER: _ClassVar[int]
    title: str
    body: str
    sound: NotificationSound
    position: Corner
    pane_id: str
    def __init__(self, title: _Optional[str] = ..., body: _Optional[str] = ..., sound: _Optional[_Union[NotificationSound, str]] = ..., position: _Optional[_Union[Corner, str]] = ..., pane_id: _Optional[str] = ...) -> None: ...

class ShowNotificationRequest(_message.Message):
    __slots__ = ("title", "body", "sound", "position")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    SOUND_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    title: str
    body: str
    sound: NotificationSound
    position: Corner
    def __init__(self, title: _Optional[str] = ..., body: _Optional[str] = ..., sound: _Optional[_Union[NotificationSound, str]] = ..., position: _Optional[_Union[Corner, str]] = ...) -> None: ...

class ShowNotificationResponse(_message.Message):
    __slots__ = ("shown", "reason")
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    shown: bool
    reason: NotificationReason
    def __init__(self, shown: _Optional[bool] = ..., reason: _Optional[_Union[NotificationReason, str]] = ...) -> None: ...

class SetWindowTitleRequest(_message.Message):
    __slots__ = ("title",)
    TITLE_FIELD_NUMBER: _ClassVar[int]
    title: str
    def __init__(self, title: _Optional[str] = ...) -> None: ...

class SetWindowTitleResponse(_message.Message):
    __slots__ = ("changed", "reason")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: WindowTitleReason
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[WindowTitleReason, str]] = ...) -> None: ...

class ClearWindowTitleRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ClearWindowTitleResponse(_message.Message):
    __slots__ = ("changed", "reason")
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    changed: bool
    reason: WindowTitleReason
    def __init__(self, changed: _Optional[bool] = ..., reason: _Optional[_Union[WindowTitleReason, str]] = ...) -> None: ...
