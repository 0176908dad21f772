# Builds what a release is made of, and keeps it with the run. Publishing it is left to a person.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends libjs-chart.js libjs-codemirror
      - run: scripts/wheel
      - name: Try it outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          python3 -m venv venv
          venv/bin/pip install "$GITHUB_WORKSPACE"/dist/*.whl
          venv/bin/mcpi-client estimate --local --samples 1e9
          venv/bin/python -c 'import mcpi; print(mcpi.integrate(lambda x: x**2, [(0, 1)]))'
      - name: Build the client alone, for other platforms
        run: |
          "$RUNNER_TEMP/venv/bin/pip" wheel --no-deps --wheel-dir dist ./client/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
          if-no-files-found: error

  deb:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates dpkg-dev file git python3-venv
      - uses: actions/checkout@v4
      - run: scripts/setup build && scripts/install-cuda /opt/cuda
      - run: |
          export PATH="/opt/cuda/bin:$PATH"
          cmake --preset default -DMCPI_TESTS=OFF -DMCPI_NVRTC_FOLDER=/usr/local/cuda/lib64
          cmake --build --preset default
          cpack --config build/CPackConfig.cmake -B dist
      - run: apt-get install -y ./dist/mcpi_*.deb && mcpi-client estimate --local --samples 1e9
      - uses: actions/upload-artifact@v4
        with:
          name: deb
          path: dist/mcpi_*.deb
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: docker build -f deploy/Dockerfile -t mcpi .
      - run: docker run --rm --entrypoint mcpi-client mcpi estimate --local --samples 1e9
      - run: docker save --output mcpi-image.tar mcpi
      - uses: actions/upload-artifact@v4
        with:
          name: image
          path: mcpi-image.tar
          if-no-files-found: error
