mcpi_test(client SOURCES c_test.cc chart_test.cc client_test.cc data_column_test.cc numbers_test.cc
          LIBRARIES mcpi_c mcpi_cli)
