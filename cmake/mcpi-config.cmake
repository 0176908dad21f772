# What find_package(mcpi CONFIG) reads. Only the C++ client needs protobuf's headers.
if(CMAKE_CXX_COMPILER_LOADED)
  find_package(Protobuf MODULE QUIET)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/mcpi-targets.cmake)
