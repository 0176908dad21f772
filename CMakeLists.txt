cmake_minimum_required(VERSION 3.22)
project(mcpi VERSION 0.1.0 DESCRIPTION "Monte Carlo estimation on GPUs, as a gRPC service" LANGUAGES C CXX)

option(MCPI_CUDA "Build the GPU back end if the CUDA toolkit is found" ON)
option(MCPI_TESTS "Build the tests and benchmarks" ON)
option(MCPI_WERROR "Treat warnings as errors" OFF)
set(MCPI_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(cmake/toolchain.cmake)
include(cmake/cuda.cmake)

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)

add_subdirectory(core)
add_subdirectory(model)
add_subdirectory(cpu/model)

if(MCPI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
