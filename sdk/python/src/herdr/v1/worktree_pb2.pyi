from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from herdr.v1 import tab_pb2 as _tab_pb2
from herdr.v1 import workspace_pb2 as _workspace_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Worktree(_message.Message):
    __slots__ = ("path", "branch", "label", "is_bare", "is_detached", "is_linked_worktree", "is_prunable", "open_workspace_id", "git")
    PATH_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    IS_BARE_FIELD_NUMBER: _ClassVar[int]
    IS_DETACHED_FIELD_NUMBER: _ClassVar[int]
    IS_LINKED_WORKTREE_FIELD_NUMBER: _ClassVar[int]
    IS_PRUNABLE_FIELD_NUMBER: _ClassVar[int]
    OPEN_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    GIT_FIELD_NUMBER: _ClassVar[int]
    path: str
    branch: str
    label: str
    is_bare: bool
    is_detached: bool
    is_linked_worktree: bool
    is_prunable: bool
    open_workspace_id: str
    git: _workspace_pb2.GitStatus
    def __init__(self, path: _Optional[str] = ..., branch: _Optional[str] = ..., label: _Optional[str] = ..., is_bare: _Optional[bool] = ..., is_detached: _Optional[bool] = ..., is_linked_worktree: _Optional[bool] = ..., is_prunable: _Optional[bool] = ..., open_workspace_id: _Optional[str] = ..., git: _Optional[_Union[_workspace_pb2.GitStatus, _Mapping]] = ...) -> None: ...

class WorktreeSource(_message.Message):
    __slots__ = ("repo_key", "repo_name", "repo_root", "source_checkout_path", "source_workspace_id")
    REPO_KEY_FIELD_NUMBER: _ClassVar[int]
    REPO_NAME_FIELD_NUMBER: _ClassVar[int]
    REPO_ROOT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_CHECKOUT_PATH_FIELD_NUMBER: _ClassVar[int]
    SOURCE_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    repo_key: str
    repo_name: str
    repo_root: str
    source_checkout_path: str
    source_workspace_id: str
    def __init__(self, repo_key: _Optional[str] = ..., repo_name: _Optional[str] = ..., repo_root: _Optional[str] = ..., source_checkout_path: _Optional[str] = ..., source_workspace_id: _Optional[str] = ...) -> None: ...

class ListWorktreesRequest(_message.Message):
    __slots__ = ("workspace_id", "cwd")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    cwd: str
    def __init__(self, workspace_id: _Optional[str] = ..., cwd: _Optional[str] = ...) -> None: ...

class ListWorktreesResponse(_message.Message):
    __slots__ = ("source", "worktrees")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    WORKTREES_FIELD_NUMBER: _ClassVar[int]
    source: WorktreeSource
    worktrees: _containers.RepeatedCompositeFieldContainer[Worktree]
    def __init__(self, source: _Optional[_Union[WorktreeSource, _Mapping]] = ..., worktrees: _Optional[_Iterable[_Union[Worktree, _Mapping]]] = ...) -> None: ...

class CreateWorktreeRequest(_message.Message):
    __slots__ = ("workspace_id", "cwd", "branch", "base", "path", "label", "focus")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    cwd: str
    branch: str
    base: str
    path: str
    label: str
    focus: bool
    def __init__(self, workspace_id: _Optional[str] = ..., cwd: _Optional[str] = ..., branch: _Optional[str] = ..., base: _Optional[str] = ..., path: _Optional[str] = ..., label: _Optional[str] = ..., focus: _Optional[bool] = ...) -> None: ...

class CreateWorktreeResponse(_message.Message):
    __slots__ = ("workspace", "tab", "root_pane", "worktree")
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    TAB_FIELD_NUMBER: _ClassVar[int]
    ROOT_PANE_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_FIELD_NUMBER: _ClassVar[int]
    workspace: _workspace_pb2.Workspace
    tab: _tab_pb2.Tab
    root_pane: _pane_pb2.Pane
    worktree: Worktree
    def __init__(self, workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ..., root_pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ..., worktree: _Optional[_Union[Worktree, _Mapping]] = ...) -> None: ...

class OpenWorktreeRequest(_message.Message):
    __slots__ = ("workspace_id", "cwd", "branch", "path", "label", "focus")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    cwd: str
    branch: str
    path: str
    label: str
    focus: bool
    def __init__(self, workspace_id: _Optional[str] = ..., cwd: _Optional[str] = ..., branch: _Optional[str] = ..., path: _Optional[str] = ..., label: _Optional[str] = ..., focus: _Optional[bool] = ...) -> None: ...

class OpenWorktreeResponse(_message.Message):
    __slots__ = ("workspace", "tab", "root_pane", "worktree", "already_open")
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    TAB_FIELD_NUMBER: _ClassVar[int]
    ROOT_PANE_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_FIELD_NUMBER: _ClassVar[int]
    ALREADY_OPEN_FIELD_NUMBER: _ClassVar[int]
    workspace: _workspace_pb2.Workspace
    tab: _tab_pb2.Tab
    root_pane: _pane_pb2.Pane
    worktree: Worktree
    already_open: bool
    def __init__(self, workspace: _Optional[_Union[_workspace_pb2.Workspace, _Mapping]] = ..., tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ..., root_pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ..., worktree: _Optional[_Union[Worktree, _Mapping]] = ..., already_open: _Optional[bool] = ...) -> None: ...

class RemoveWorktreeRequest(_message.Message):
    __slots__ = ("workspace_id", "force")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    force: bool
    def __init__(self, workspace_id: _Optional[str] = ..., force: _Optional[bool] = ...) -> None: ...

class RemoveWorktreeResponse(_message.Message):
    __slots__ = ("workspace_id", "path", "forced")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    FORCED_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    path: str
    forced: bool
    def __init__(self, workspace_id: _Optional[str] = ..., path: _Optional[str] = ..., forced: _Optional[bool] = ...) -> None: ...
