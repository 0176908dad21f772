mcpi_test(engine SOURCES ledger/coverage_test.cc ledger/doubts_test.cc ledger/trust_test.cc schedule/device_queue_test.cc schedule/engine_test.cc job/job_test.cc layout_test.cc
                         ledger/model_coverage_test.cc schedule/model_engine_test.cc job/model_job_test.cc state/model_state_test.cc
                         job/plan_test.cc ledger/rounding_test.cc state/state_test.cc schedule/update_queue_test.cc
                         schedule/admission_test.cc schedule/fair_pool_test.cc schedule/limits_test.cc schedule/machine_test.cc
                         job/many_results_test.cc schedule/loans_test.cc job/pilot_test.cc ledger/statistics_test.cc
                         ledger/statistics_coverage_test.cc adapt/adapt_test.cc
                         derive/derivatives_test.cc schedule/devices_test.cc
                 LIBRARIES mcpi_test_support)
