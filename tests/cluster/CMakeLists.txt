mcpi_test(cluster SOURCES encoding_test.cc remote_test.cc shares_test.cc LIBRARIES mcpi_remote mcpi_conformance)

# A rank of mcpi-cluster whose device fails or differs, for the end-to-end tests.
add_executable(mcpi-odd-rank odd_rank.cc)
target_link_libraries(mcpi-odd-rank PRIVATE mcpi_rank mcpi_cpu)
