# What find_package(mcpi CONFIG) reads. Only the C++ client needs protobuf's headers.
if(CMAKE_CXX_COMPILER_LOADED)
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE QUIET)
  endif()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/mcpi-targets.cmake)

# The Fortran module's files, to compile into a program that links mcpi::c.
get_target_property(mcpi_headers mcpi::c INTERFACE_INCLUDE_DIRECTORIES)
set(mcpi_FORTRAN_SOURCES ${mcpi_headers}/mcpi/fortran/mcpi_c.f90 ${mcpi_headers}/mcpi/fortran/mcpi.f90)
unset(mcpi_headers)
