version: v2
modules:
  - path: .
    excludes: [grpc] # Not ours to change.
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
