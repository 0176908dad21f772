configure_file(version.h.in version.h @ONLY)

add_library(mcpi_engine STATIC device_queue.cc engine.cc forecast.cc job.cc layout.cc pi_ledger.cc plan.cc
                               points.cc state.cc words.cc)
target_include_directories(mcpi_engine PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(mcpi_engine PUBLIC mcpi_core mcpi_model Threads::Threads)
