mcpi_test(proto SOURCES endpoint_test.cc text_test.cc LIBRARIES mcpi_proto)
