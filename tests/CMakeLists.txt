find_package(GTest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(earscore-tests ${test_sources})
target_compile_definitions(earscore-tests PRIVATE EARSCORE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_compile_options(earscore-tests PRIVATE -O0) # the work is done in the library; this halves the compile time
target_link_libraries(earscore-tests PRIVATE earscore internals GTest::gtest)
add_dependencies(earscore-tests earscore-audio earscore-engraving)
