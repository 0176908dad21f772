# From the repository's root: docker build -f deploy/Dockerfile -t mcpi .
# The two bases must be the same release of Debian.
ARG BUILD_BASE=debian:12
ARG RUNTIME_BASE=debian:12-slim

FROM ${BUILD_BASE} AS build
WORKDIR /src
COPY scripts/setup scripts/install-cuda scripts/
RUN scripts/setup build \
 && apt-get install -y --no-install-recommends ca-certificates dpkg-dev file python3-venv \
 && scripts/install-cuda /opt/cuda
ENV PATH=/opt/cuda/bin:$PATH
COPY . .
# For example "90", to compile for one card alone.
ARG CUDA_ARCHITECTURES
RUN cmake --preset default -DMCPI_TESTS=OFF ${CUDA_ARCHITECTURES:+"-DCMAKE_CUDA_ARCHITECTURES=$CUDA_ARCHITECTURES"} \
 && cmake --build --preset default \
 && cpack --config build/CPackConfig.cmake -B /packages

FROM ${RUNTIME_BASE}
COPY --from=build /packages/*.deb /tmp/mcpi.deb
# NVRTC compiles users' models. The driver comes from the host.
COPY --from=build /opt/cuda/lib/libnvrtc.so.13 /opt/cuda/lib/libnvrtc-builtins.so.13.0 /usr/local/lib/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/mcpi.deb \
 && ldconfig \
 && rm -rf /tmp/mcpi.deb /var/lib/apt/lists/* \
 && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin mcpi
USER 10001

# GKE mounts the driver here, and leaves the image to find it.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64

# The server refuses to start on this address until it is given tokens, client certificates or
# --allow-unauthenticated.
ENV MCPI_LISTEN=0.0.0.0:31415 \
    MCPI_METRICS=0.0.0.0:31416 \
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
EXPOSE 31415 31416
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["mcpi-client", "health"]
ENTRYPOINT ["mcpi-server"]
