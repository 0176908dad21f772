# gRPC's own health service has no client stub, and no descriptor for reflection.
find_path(MCPI_GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES ../share/grpc-proto REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Shared, because a process may register each message only once.
add_library(mcpi_proto SHARED endpoint.cc text.cc)

function(mcpi_compile_proto root name)
  set(outputs ${generated}/${name}.pb.cc ${generated}/${name}.pb.h ${generated}/${name}.grpc.pb.cc
              ${generated}/${name}.grpc.pb.h)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${root} --cpp_out=${generated} --grpc_out=${generated}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${name}.proto
    DEPENDS ${root}/${name}.proto)
  target_sources(mcpi_proto PRIVATE ${outputs})
  # Each .pb.cc has file-level names that clash with the next one's.
  set_source_files_properties(${generated}/${name}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(${outputs} PROPERTIES UNITY_GROUP stubs)
endfunction()

mcpi_compile_proto(${CMAKE_CURRENT_SOURCE_DIR} mcpi/v1/estimator)
mcpi_compile_proto(${CMAKE_CURRENT_SOURCE_DIR} mcpi/v1/checkpoint)
mcpi_compile_proto(${MCPI_GRPC_PROTO_DIR} grpc/health/v1/health)

set_target_properties(mcpi_proto PROPERTIES OUTPUT_NAME mcpi-proto SOVERSION ${PROJECT_VERSION_MAJOR}
                                            UNITY_BUILD_MODE GROUP)
target_include_directories(mcpi_proto PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(mcpi_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(mcpi_proto PUBLIC $<BUILD_INTERFACE:gRPC::grpc++> protobuf::libprotobuf
                      PRIVATE fmt::fmt absl::strings)
