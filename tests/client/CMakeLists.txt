mcpi_test(client SOURCES chart_test.cc client_test.cc numbers_test.cc LIBRARIES mcpi_cli)
