from herdr.v1 import agent_state_pb2 as _agent_state_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from herdr.v1 import tab_pb2 as _tab_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class WorkspaceWorktree(_message.Message):
    __slots__ = ("repo_key", "repo_name", "repo_root", "checkout_path", "is_linked_worktree")
    REPO_KEY_FIELD_NUMBER: _ClassVar[int]
    REPO_NAME_FIELD_NUMBER: _ClassVar[int]
    REPO_ROOT_FIELD_NUMBER: _ClassVar[int]
    CHECKOUT_PATH_FIELD_NUMBER: _ClassVar[int]
    IS_LINKED_WORKTREE_FIELD_NUMBER: _ClassVar[int]
    repo_key: str
    repo_name: str
    repo_root: str
    checkout_path: str
    is_linked_worktree: bool
    def __init__(self, repo_key: _Optional[str] = ..., repo_name: _Optional[str] = ..., repo_root: _Optional[str] = ..., checkout_path: _Optional[str] = ..., is_linked_worktree: _Optional[bool] = ...) -> None: ...

class GitStatus(_message.Message):
    __slots__ = ("branch", "ahead", "behind", "changed_files", "insertions", "deletions")
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    AHEAD_FIELD_NUMBER: _ClassVar[int]
    BEHIND_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FILES_FIELD_NUMBER: _ClassVar[int]
    INSERTIONS_FIELD_NUMBER: _ClassVar[int]
    DELETIONS_FIELD_NUMBER: _ClassVar[int]
    branch: str
    ahead: int
    behind: int
    changed_files: int
    insertions: int
    deletions: int
    def __init__(self, branch: _Optional[str] = ..., ahead: _Optional[int] = ..., behind: _Optional[int] = ..., changed_files: _Optional[int] = ..., insertions: _Optional[int] = ..., deletions: _Optional[int] = ...) -> None: ...

class Workspace(_message.Message):
    __slots__ = ("workspace_id", "number", "label", "focused", "pane_count", "tab_count", "active_tab_id", "agent_status", "tokens", "worktree", "cwd", "git")
    class TokensEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    PANE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TAB_COUNT_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_TAB_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_STATUS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    WORKTREE_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    GIT_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    number: int
    label: str
    focused: bool
    pane_count: int
    tab_count: int
    active_tab_id: str
    agent_status: _agent_state_pb2.AgentStatus
    tokens: _containers.ScalarMap[str, str]
    worktree: WorkspaceWorktree
    cwd: str
    git: GitStatus
    def __init__(self, workspace_id: _Optional[str] = ..., number: _Optional[int] = ..., label: _Optional[str] = ..., focused: _Optional[bool] = ..., pane_count: _Optional[int] = ..., tab_count: _Optional[int] = ..., active_tab_id: _Optional[str] = ..., agent_status: _Optional[_Union[_agent_state_pb2.AgentStatus, str]] = ..., tokens: _Optional[_Mapping[str, str]] = ..., worktree: _Optional[_Union[WorkspaceWorktree, _Mapping]] = ..., cwd: _Optional[str] = ..., git: _Optional[_Union[GitStatus, _Mapping]] = ...) -> None: ...

class CreateWorkspaceRequest(_message.Message):
    __slots__ = ("label", "cwd", "env", "focus")
    class EnvEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    LABEL_FIELD_NUMBER: _ClassVar[int]
    CWD_FIELD_NUMBER: _ClassVar[int]
    ENV_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    label: str
    cwd: str
    env: _containers.ScalarMap[str, str]
    focus: bool
    def __init__(self, label: _Optional[str] = ..., cwd: _Optional[str] = ..., env: _Optional[_Mapping[str, str]] = ..., focus: _Optional[bool] = ...) -> None: ...

class CreateWorkspaceResponse(_message.Message):
    __slots__ = ("workspace", "tab", "root_pane")
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    TAB_FIELD_NUMBER: _ClassVar[int]
    ROOT_PANE_FIELD_NUMBER: _ClassVar[int]
    workspace: Workspace
    tab: _tab_pb2.Tab
    root_pane: _pane_pb2.Pane
    def __init__(self, workspace: _Optional[_Union[Workspace, _Mapping]] = ..., tab: _Optional[_Union[_tab_pb2.Tab, _Mapping]] = ..., root_pane: _Optional[_Union[_pane_pb2.Pane, _Mapping]] = ...) -> None: ...

class ListWorkspacesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListWorkspacesResponse(_message.Message):
    __slots__ = ("workspaces",)
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    workspaces: _containers.RepeatedCompositeFieldContainer[Workspace]
    def __init__(self, workspaces: _Optional[_Iterable[_Union[Workspace, _Mapping]]] = ...) -> None: ...

class GetWorkspaceRequest(_message.Message):
    __slots__ = ("workspace_id",)
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    def __init__(self, workspace_id: _Optional[str] = ...) -> None: ...

class GetWorkspaceResponse(_message.Message):
    __slots__ = ("workspace",)
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    workspace: Workspace
    def __init__(self, workspace: _Optional[_Union[Workspace, _Mapping]] = ...) -> None: ...

class FocusWorkspaceRequest(_message.Message):
    __slots__ = ("workspace_id",)
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    def __init__(self, workspace_id: _Optional[str] = ...) -> None: ...

class FocusWorkspaceResponse(_message.Message):
    __slots__ = ("workspace",)
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    workspace: Workspace
    def __init__(self, workspace: _Optional[_Union[Workspace, _Mapping]] = ...) -> None: ...

class RenameWorkspaceRequest(_message.Message):
    __slots__ = ("workspace_id", "label")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    label: str
    def __init__(self, workspace_id: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class RenameWorkspaceResponse(_message.Message):
    __slots__ = ("workspace",)
    WORKSPACE_FIELD_NUMBER: _ClassVar[int]
    workspace: Workspace
    def __init__(self, workspace: _Optional[_Union[Workspace, _Mapping]] = ...) -> None: ...

class MoveWorkspaceRequest(_message.Message):
    __slots__ = ("workspace_id", "insert_index")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    INSERT_INDEX_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    insert_index: int
    def __init__(self, workspace_id: _Optional[str] = ..., insert_index: _Optional[int] = ...) -> None: ...

class MoveWorkspaceResponse(_message.Message):
    __slots__ = ("workspaces",)
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    workspaces: _containers.RepeatedCompositeFieldContainer[Workspace]
    def __init__(self, workspaces: _Optional[_Iterable[_Union[Workspace, _Mapping]]] = ...) -> None: ...

class MoveWorkspaceBlockRequest(_message.Message):
    __slots__ = ("workspace_ids", "before_workspace_id")
    WORKSPACE_IDS_FIELD_NUMBER: _ClassVar[int]
    BEFORE_WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_ids: _containers.RepeatedScalarFieldContainer[str]
    before_workspace_id: str
    def __init__(self, workspace_ids: _Optional[_Iterable[str]] = ..., before_workspace_id: _Optional[str] = ...) -> None: ...

class MoveWorkspaceBlockResponse(_message.Message):
    __slots__ = ("workspaces",)
    WORKSPACES_FIELD_NUMBER: _ClassVar[int]
    workspaces: _containers.RepeatedCompositeFieldContainer[Workspace]
    def __init__(self, workspaces: _Optional[_Iterable[_Union[Workspace, _Mapping]]] = ...) -> None: ...

class CloseWorkspaceRequest(_message.Message):
    __slots__ = ("workspace_id", "force")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    force: bool
    def __init__(self, workspace_id: _Optional[str] = ..., force: _Optional[bool] = ...) -> None: ...

class CloseWorkspaceResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
