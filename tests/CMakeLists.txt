find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One program for each source folder, labelled with the folder's name.
function(mcpi_test folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(program mcpi-${folder}-test)
  add_executable(${program} ${arg_SOURCES})
  target_link_libraries(${program} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(${program} PRIVATE -O1) # Tests spend longer in the compiler than running.
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${folder})
endfunction()

add_subdirectory(support)
add_subdirectory(released)
add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(model)
add_subdirectory(engine)
add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(server)
add_subdirectory(client)
if(TARGET mcpi-cluster)
  add_subdirectory(cluster)
endif()
