find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

# The whole service, for mcpi-server and for clients that embed it.
add_library(mcpi_service SHARED access.cc call.cc job_reactor.cc log.cc metrics.cc owner_metrics.cc
                                points_reactor.cc server.cc service.cc tls.cc translate.cc)
set_target_properties(mcpi_service PROPERTIES OUTPUT_NAME mcpi-service SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(mcpi_service PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
target_link_libraries(
  mcpi_service
  PUBLIC mcpi_proto $<BUILD_INTERFACE:fmt::fmt>
  PRIVATE mcpi_cpu mcpi_gpu absl::strings gRPC::grpc++_reflection OpenSSL::SSL prometheus-cpp::pull spdlog::spdlog)

add_library(mcpi_daemon STATIC daemon.cc flags.cc)
target_link_libraries(mcpi_daemon PUBLIC mcpi_service PRIVATE CLI11::CLI11)
target_compile_options(mcpi_daemon PRIVATE -O1) # CLI11 is slow to compile, and runs once.

add_executable(mcpi-server main.cc)
target_link_libraries(mcpi-server PRIVATE mcpi_daemon)
