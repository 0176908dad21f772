# Without a GPU, which is also the way to run on macOS and Windows:
#
#   docker compose -f deploy/compose.yaml -f deploy/compose.cpu.yaml up --build
services:
  mcpi:
    command: [--device, cpu]
    environment:
      NVIDIA_VISIBLE_DEVICES: void
    deploy: !reset {}
