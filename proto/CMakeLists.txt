set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Shared, because a process may register each message only once.
add_library(mcpi_proto SHARED endpoint.cc library_log.cc text.cc tokens.cc)

function(mcpi_compile_proto name)
  set(outputs ${generated}/${name}.pb.cc ${generated}/${name}.pb.h ${generated}/${name}.grpc.pb.cc
              ${generated}/${name}.grpc.pb.h)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} --grpc_out=${generated}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${name}.proto
    DEPENDS ${name}.proto)
  target_sources(mcpi_proto PRIVATE ${outputs})
  # Each .pb.cc has file-level names that clash with the next one's.
  set_source_files_properties(${generated}/${name}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(${outputs} PROPERTIES UNITY_GROUP stubs)
endfunction()

mcpi_compile_proto(mcpi/v1/estimator)
mcpi_compile_proto(mcpi/v1/checkpoint)
mcpi_compile_proto(grpc/health/v1/health)

set_target_properties(mcpi_proto PROPERTIES OUTPUT_NAME mcpi-proto SOVERSION ${PROJECT_VERSION_MAJOR}
                                            UNITY_BUILD_MODE GROUP)
target_include_directories(mcpi_proto PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(mcpi_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(mcpi_proto PUBLIC $<BUILD_INTERFACE:gRPC::grpc++> protobuf::libprotobuf
                      PRIVATE fmt::fmt absl::strings absl::synchronization)
if(TARGET absl::log_initialize)
  target_link_libraries(mcpi_proto PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
