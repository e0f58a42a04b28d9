# The networks' kernels. On x86-64 Highway compiles them for SSSE3, AVX2 and AVX-512, and one is chosen at run time.
# Elsewhere there is one set of instructions that every machine has: NEON, or WebAssembly's.
set(kernels "${PROJECT_SOURCE_DIR}/backends/runtime/vectors/kernels.cpp")
target_sources(runtime-objects PRIVATE "${kernels}")
set_source_files_properties("${kernels}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties("${kernels}" PROPERTIES COMPILE_OPTIONS -mssse3
                                                      COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3_DL)")
else()
  set_source_files_properties("${kernels}" PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
endif()
