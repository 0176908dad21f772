find_package(OpenSSL REQUIRED)

set(MCPI_JAVASCRIPT_FOLDER /usr/share/javascript
    CACHE PATH "Where codemirror/ and chart.js/ are, as Debian's libjs-codemirror and libjs-chart.js lay them out")
set(libraries chart.js/chart.min.js codemirror/addon/edit/matchbrackets.js codemirror/addon/mode/simple.js
              codemirror/lib/codemirror.css codemirror/lib/codemirror.js)
foreach(name IN LISTS libraries)
  if(NOT EXISTS ${MCPI_JAVASCRIPT_FOLDER}/${name})
    message(WARNING "`mcpi-client ui` will have no page, as there is no ${MCPI_JAVASCRIPT_FOLDER}/${name}. Install "
                    "Debian's libjs-codemirror and libjs-chart.js, or unpack them and set MCPI_JAVASCRIPT_FOLDER.")
    set(libraries "")
    break()
  endif()
endforeach()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(examples ${PROJECT_SOURCE_DIR}/examples)
file(GLOB page_files RELATIVE ${page} CONFIGURE_DEPENDS ${page}/*)
file(GLOB example_files RELATIVE ${examples} CONFIGURE_DEPENDS ${examples}/*.mc ${examples}/*.csv)
mcpi_embed(${CMAKE_CURRENT_BINARY_DIR}/page.inc FROM ${page} ${page_files})
mcpi_embed(${CMAKE_CURRENT_BINARY_DIR}/examples.inc FROM ${examples} ${example_files})
mcpi_embed(${CMAKE_CURRENT_BINARY_DIR}/libraries.inc FROM ${MCPI_JAVASCRIPT_FOLDER} ${libraries})

set(messages ${CMAKE_CURRENT_BINARY_DIR}/messages.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/messages.pb.h)
add_custom_command(
  OUTPUT ${messages}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR} client/ui/messages.proto
  DEPENDS messages.proto)

add_library(mcpi_ui STATIC access.cc api.cc assets.cc browser.cc charts.cc command.cc http.cc job.cc python.cc
                           repeat.cc run.cc shell.cc view.cc ${messages})
# Apart from the rest, so that neither a change to the page nor one to the rest compiles Beast again.
set_source_files_properties(assets.cc http.cc ${messages} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(mcpi_ui SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_compile_options(mcpi_ui PRIVATE -O1) # It waits on a person.
target_link_libraries(mcpi_ui PRIVATE mcpi_command_line Boost::headers OpenSSL::Crypto)
