from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Form(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FORM_UNSPECIFIED: _ClassVar[Form]
    FORM_POSITIONAL: _ClassVar[Form]
    FORM_WORDS: _ClassVar[Form]
    FORM_TRAILING: _ClassVar[Form]
    FORM_INLINE: _ClassVar[Form]
    FORM_SWITCHES: _ClassVar[Form]
    FORM_HIDDEN: _ClassVar[Form]

class Selector(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SELECTOR_UNSPECIFIED: _ClassVar[Selector]
    SELECTOR_LENIENT: _ClassVar[Selector]
    SELECTOR_STRICT: _ClassVar[Selector]
FORM_UNSPECIFIED: Form
FORM_POSITIONAL: Form
FORM_WORDS: Form
FORM_TRAILING: Form
FORM_INLINE: Form
FORM_SWITCHES: Form
FORM_HIDDEN: Form
SELECTOR_UNSPECIFIED: Selector
SELECTOR_LENIENT: Selector
SELECTOR_STRICT: Selector
OPERATION_FIELD_NUMBER: _ClassVar[int]
operation: _descriptor.FieldDescriptor
ARG_FIELD_NUMBER: _ClassVar[int]
arg: _descriptor.FieldDescriptor
SPARSE_FIELD_NUMBER: _ClassVar[int]
sparse: _descriptor.FieldDescriptor

class Operation(_message.Message):
    __slots__ = ("command", "method", "result", "silent", "print", "waits", "hand_written")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SILENT_FIELD_NUMBER: _ClassVar[int]
    PRINT_FIELD_NUMBER: _ClassVar[int]
    WAITS_FIELD_NUMBER: _ClassVar[int]
    HAND_WRITTEN_FIELD_NUMBER: _ClassVar[int]
    command: str
    method: str
    result: str
    silent: bool
    print: str
    waits: bool
    hand_written: bool
    def __init__(self, command: _Optional[str] = ..., method: _Optional[str] = ..., result: _Optional[str] = ..., silent: _Optional[bool] = ..., print: _Optional[str] = ..., waits: _Optional[bool] = ..., hand_written: _Optional[bool] = ...) -> None: ...

class Argument(_message.Message):
    __slots__ = ("form", "name", "required", "path", "stdin", "selector", "clear", "on_by_default", "shorthands", "conflicts", "implied_by", "free_text")
    FORM_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    STDIN_FIELD_NUMBER: _ClassVar[int]
    SELECTOR_FIELD_NUMBER: _ClassVar[int]
    CLEAR_FIELD_NUMBER: _ClassVar[int]
    ON_BY_DEFAULT_FIELD_NUMBER: _ClassVar[int]
    SHORTHANDS_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    IMPLIED_BY_FIELD_NUMBER: _ClassVar[int]
    FREE_TEXT_FIELD_NUMBER: _ClassVar[int]
    form: Form
    name: str
    required: bool
    path: bool
    stdin: bool
    selector: Selector
    clear: str
    on_by_default: bool
    shorthands: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    implied_by: str
    free_text: bool
    def __init__(self, form: _Optional[_Union[Form, str]] = ..., name: _Optional[str] = ..., required: _Optional[bool] = ..., path: _Optional[bool] = ..., stdin: _Optional[bool] = ..., selector: _Optional[_Union[Selector, str]] = ..., clear: _Optional[str] = ..., on_by_default: _Optional[bool] = ..., shorthands: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[str]] = ..., implied_by: _Optional[str] = ..., free_text: _Optional[bool] = ...) -> None: ...
