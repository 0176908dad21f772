# Programs that use an installed mcpi. Each takes a server's HOST:PORT, or else runs embedded.
cmake_minimum_required(VERSION 3.22)
project(mcpi_examples LANGUAGES C CXX)

find_package(mcpi CONFIG REQUIRED)

add_executable(integral integral.cc)
target_link_libraries(integral PRIVATE mcpi::client)

add_executable(options options.c)
target_link_libraries(options PRIVATE mcpi::c)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(pi pi.f90 ${mcpi_FORTRAN_SOURCES})
  target_link_libraries(pi PRIVATE mcpi::c)
endif()
