mcpi_test(server SOURCES jobs_test.cc model_test.cc server_test.cc LIBRARIES mcpi_service)

# mcpi-server on a backend that fails, for the end-to-end tests.
add_executable(mcpi-faulty-server faulty_server.cc)
target_link_libraries(mcpi-faulty-server PRIVATE mcpi_daemon)
