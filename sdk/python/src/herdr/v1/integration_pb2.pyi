from herdr.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class IntegrationState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    INTEGRATION_STATE_UNSPECIFIED: _ClassVar[IntegrationState]
    INTEGRATION_STATE_NOT_INSTALLED: _ClassVar[IntegrationState]
    INTEGRATION_STATE_CURRENT: _ClassVar[IntegrationState]
    INTEGRATION_STATE_OUTDATED: _ClassVar[IntegrationState]
    INTEGRATION_STATE_NEEDS_REPAIR: _ClassVar[IntegrationState]
INTEGRATION_STATE_UNSPECIFIED: IntegrationState
INTEGRATION_STATE_NOT_INSTALLED: IntegrationState
INTEGRATION_STATE_CURRENT: IntegrationState
INTEGRATION_STATE_OUTDATED: IntegrationState
INTEGRATION_STATE_NEEDS_REPAIR: IntegrationState

class Integration(_message.Message):
    __slots__ = ("target", "state", "path", "installed_version", "current_version", "recommended")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    INSTALLED_VERSION_FIELD_NUMBER: _ClassVar[int]
    CURRENT_VERSION_FIELD_NUMBER: _ClassVar[int]
    RECOMMENDED_FIELD_NUMBER: _ClassVar[int]
    target: str
    state: IntegrationState
    path: str
    installed_version: int
    current_version: int
    recommended: bool
    def __init__(self, target: _Optional[str] = ..., state: _Optional[_Union[IntegrationState, str]] = ..., path: _Optional[str] = ..., installed_version: _Optional[int] = ..., current_version: _Optional[int] = ..., recommended: _Optional[bool] = ...) -> None: ...

class IntegrationDetails(_message.Message):
    __slots__ = ("messages",)
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    messages: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, messages: _Optional[_Iterable[str]] = ...) -> None: ...

class ListIntegrationsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListIntegrationsResponse(_message.Message):
    __slots__ = ("integrations",)
    INTEGRATIONS_FIELD_NUMBER: _ClassVar[int]
    integrations: _containers.RepeatedCompositeFieldContainer[Integration]
    def __init__(self, integrations: _Optional[_Iterable[_Union[Integration, _Mapping]]] = ...) -> None: ...

class InstallIntegrationRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class InstallIntegrationResponse(_message.Message):
    __slots__ = ("target", "details")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    target: str
    details: IntegrationDetails
    def __init__(self, target: _Optional[str] = ..., details: _Optional[_Union[IntegrationDetails, _Mapping]] = ...) -> None: ...

class UninstallIntegrationRequest(_message.Message):
    __slots__ = ("target",)
    TARGET_FIELD_NUMBER: _ClassVar[int]
    target: str
    def __init__(self, target: _Optional[str] = ...) -> None: ...

class UninstallIntegrationResponse(_message.Message):
    __slots__ = ("target", "details")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    target: str
    details: IntegrationDetails
    def __init__(self, target: _Optional[str] = ..., details: _Optional[_Union[IntegrationDetails, _Mapping]] = ...) -> None: ...
