cmake_minimum_required(VERSION 3.22)
project(mcpi VERSION 0.3.0 DESCRIPTION "Monte Carlo estimation on GPUs, as a gRPC service" LANGUAGES C CXX)

option(MCPI_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(MCPI_MPI "Build mcpi-cluster if MPI is found" ON)
option(MCPI_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MCPI_WERROR "Treat warnings as errors" OFF)
set(MCPI_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(cmake/toolchain.cmake)
include(cmake/cuda.cmake)
include(cmake/embed.cmake)

set(THREADS_PREFER_PTHREAD_FLAG ON) # Or a dependency sets it later, and the second configure rebuilds everything.
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Protobuf CONFIG QUIET) # Only its own package knows what recent releases link with. Debian's has none.
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)

add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(model)
add_subdirectory(engine)
add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(server)
add_subdirectory(cluster)
add_subdirectory(client)

include(cmake/packaging.cmake)

if(MCPI_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
