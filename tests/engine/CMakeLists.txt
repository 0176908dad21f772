mcpi_test(engine SOURCES coverage_test.cc device_queue_test.cc engine_test.cc job_test.cc layout_test.cc
                         model_coverage_test.cc model_engine_test.cc model_job_test.cc model_state_test.cc
                         plan_test.cc rounding_test.cc state_test.cc update_queue_test.cc LIBRARIES mcpi_test_support)
