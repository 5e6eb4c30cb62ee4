# Run by scripts/generate-stubs, which puts these plugins on the PATH.
version: v2
plugins:
  - protoc_builtin: python
    out: sdk/python/src
  - protoc_builtin: pyi
    out: sdk/python/src
  - local: grpc_python_plugin
    out: sdk/python/src
  - local: protoc-gen-mypy_grpc
    out: sdk/python/src
    opt: quiet
  - local: protoc-gen-es
    out: sdk/typescript/src/gen
    opt: [target=ts, import_extension=js]
