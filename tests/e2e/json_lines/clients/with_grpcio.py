"""Runs a command through grpcio, with default channel options and no stubs but what reflection gives."""

import os
from typing import Any

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

channel = grpc.insecure_channel(f"unix://{os.environ['HERDR_SOCKET_PATH']}")
pool = DescriptorPool(ProtoReflectionDescriptorDatabase(channel))


def call(service: str, name: str, **fields: object) -> Any:  # noqa: ANN401
    method = pool.FindServiceByName(f"herdr.v1.{service}").methods_by_name[name]
    request = GetMessageClass(method.input_type)(**fields).SerializeToString()
    response = channel.unary_unary(f"/herdr.v1.{service}/{name}")(request)
    return GetMessageClass(method.output_type).FromString(response)


pane = call("WorkspaceService", "CreateWorkspace").root_pane.pane_id
call("PaneService", "RunInPane", pane_id=pane, text="echo; echo $((6 * 7))")
print(call("PaneService", "WaitForOutput", pane_id=pane, match={"regex": "^42$"}).matched_line)
try:
    call("PaneService", "GetPane", pane_id="w9:p9")
except grpc.RpcError as error:
    print(dict(error.trailing_metadata())["herdr-error-code"])
