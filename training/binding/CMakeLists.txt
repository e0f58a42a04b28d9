# The modules that training imports. As part of the project they use its library. On their own, for a machine with
# only PyTorch, nanobind and a compiler, `_examples` is built from the few sources that it needs: see docs/training.md.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(examples CXX)
endif()
include(../../cmake/Nanobind.cmake)

nanobind_add_module(_examples NB_SUPPRESS_WARNINGS NOMINSIZE examples.cpp bind_music.cpp bind_hearing.cpp bind_rhythm.cpp)
if(TARGET earscore)
  nanobind_add_module(_sources NB_SUPPRESS_WARNINGS sources.cpp)
  target_link_libraries(_examples PRIVATE earscore internals simulation-headers simulation-objects)
  target_link_libraries(_sources PRIVATE earscore internals simulation-headers simulation-objects)
  add_dependencies(_sources earscore-audio)
  return()
endif()

set(PACK "" CACHE PATH "The folder that `script/train pack` wrote")
set(src "${CMAKE_CURRENT_SOURCE_DIR}/../../src")
file(GLOB synthesis "${src}/synthesis/*.cpp" "${src}/simulation/*.cpp")
list(FILTER synthesis EXCLUDE REGEX aligned_playing)
target_sources(
  _examples
  PRIVATE ${synthesis} ${src}/music/key.cpp ${src}/music/metre.cpp ${src}/music/performance.cpp ${src}/music/roll.cpp
          ${src}/music/steady_path.cpp ${src}/hearing/level.cpp ${src}/hearing/tuning.cpp
          ${src}/hearing/filter_bank.cpp ${src}/hearing/note_decoder.cpp ${src}/rhythm/chords.cpp
          ${src}/rhythm/feature_row.cpp ${src}/rhythm/beat_features.cpp ${src}/rhythm/note_features.cpp
          ${src}/evaluation/note_scores.cpp ${src}/evaluation/frame_scores.cpp)
file(GLOB kissfft "${PACK}/kissfft/libkissfft-float.so.*")
target_include_directories(_examples PRIVATE "${src}" "${src}/../include" "${PACK}")
target_compile_features(_examples PRIVATE cxx_std_20)
target_compile_definitions(_examples PRIVATE kiss_fft_scalar=float)
target_compile_options(_examples PRIVATE -O3 -DNDEBUG -march=native -fno-math-errno)
target_link_libraries(_examples PRIVATE ${kissfft})
