find_package(GTest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(earscore-tests ${test_sources})
target_compile_definitions(earscore-tests PRIVATE EARSCORE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_compile_options(earscore-tests PRIVATE -O0) # the work is done in the library; this halves the compile time
target_link_libraries(earscore-tests PRIVATE earscore internals simulation-headers simulation-objects GTest::gtest)
add_dependencies(earscore-tests earscore-audio earscore-engraving)

# This fails to link if the core calls a back end or a tool. tests/command/test_layout.py reads what else it calls.
add_library(core-alone MODULE)
set_target_properties(core-alone PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(core-alone PRIVATE ${core_objects})
target_link_options(core-alone PRIVATE LINKER:-z,defs)
