from herdr.v1 import agent_pb2 as _agent_pb2
from herdr.v1 import arrange_pb2 as _arrange_pb2
from herdr.v1 import detection_pb2 as _detection_pb2
from herdr.v1 import event_pb2 as _event_pb2
from herdr.v1 import input_pb2 as _input_pb2
from herdr.v1 import integration_pb2 as _integration_pb2
from herdr.v1 import layout_pb2 as _layout_pb2
from herdr.v1 import notification_pb2 as _notification_pb2
from herdr.v1 import options_pb2 as _options_pb2
from herdr.v1 import output_pb2 as _output_pb2
from herdr.v1 import pane_pb2 as _pane_pb2
from herdr.v1 import report_pb2 as _report_pb2
from herdr.v1 import server_pb2 as _server_pb2
from herdr.v1 import tab_pb2 as _tab_pb2
from herdr.v1 import viewer_pb2 as _viewer_pb2
from herdr.v1 import workspace_pb2 as _workspace_pb2
from herdr.v1 import worktree_pb2 as _worktree_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
