if(MCPI_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(NOTICE "mcpi: MPI is not installed, or MCPI_MPI is off, so this build has no mcpi-cluster.")
  return()
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/cluster/wire.pb.cc ${generated}/cluster/wire.pb.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out=${generated} cluster/wire.proto
  DEPENDS wire.proto)

# Devices at a distance, over anything that carries messages.
add_library(mcpi_remote STATIC backends.cc caller.cc device_host.cc encoding.cc shares.cc
                               ${generated}/cluster/wire.pb.cc)
target_include_directories(mcpi_remote SYSTEM PUBLIC ${generated})
target_link_libraries(mcpi_remote PUBLIC mcpi_engine protobuf::libprotobuf)

# Only MPI's C interface, which keeps its ABI between releases.
add_library(mcpi_rank STATIC exchange.cc head.cc rank.cc worker.cc world.cc)
target_compile_definitions(mcpi_rank PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(mcpi_rank PUBLIC mcpi_daemon mcpi_remote PRIVATE MPI::MPI_C)

add_executable(mcpi-cluster main.cc)
target_link_libraries(mcpi-cluster PRIVATE mcpi_rank)
set_target_properties(mcpi-cluster PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # A site's MPI lies anywhere.
