# A fuzzer for each parser. Every stage of this build folder is instrumented, so script/fuzz gives it one of its own.
set(checks address,undefined)
target_compile_definitions(settings INTERFACE _GLIBCXX_ASSERTIONS)
target_compile_options(settings INTERFACE -O1 -gline-tables-only -fsanitize=fuzzer-no-link,${checks} -fno-sanitize-recover=all)

add_custom_target(fuzzers)
file(GLOB fuzzer_sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS fuzzer_sources)
  get_filename_component(parser "${source}" NAME_WE)
  add_executable(fuzz-${parser} "${source}")
  target_link_libraries(fuzz-${parser} PRIVATE earscore internals -fsanitize=fuzzer,${checks})
  add_dependencies(fuzzers fuzz-${parser})
endforeach()
