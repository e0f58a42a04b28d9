# The modules that training imports. As part of the project they use its library. On their own, for a machine with
# only PyTorch, nanobind and a compiler, `_examples` is built from the stages that it needs: see docs/training.md.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(examples CXX)
endif()
include(../../cmake/Nanobind.cmake)

nanobind_add_module(_examples NB_SUPPRESS_WARNINGS NOMINSIZE examples.cpp bind_music.cpp bind_hearing.cpp
                    bind_players.cpp bind_rhythm.cpp)
if(TARGET earscore)
  nanobind_add_module(_sources NB_SUPPRESS_WARNINGS sources.cpp)
  target_link_libraries(_examples PRIVATE earscore internals simulation-headers simulation-objects)
  target_link_libraries(_sources PRIVATE earscore internals simulation-headers simulation-objects)
  nanobind_add_module(_lead_sheets NB_SUPPRESS_WARNINGS lead_sheets.cpp)
  target_link_libraries(_lead_sheets PRIVATE earscore internals simulation-headers simulation-objects)
  add_dependencies(_sources earscore-audio)
  return()
endif()

set(PACK "" CACHE PATH "The folder that `script/train pack` wrote")
get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(GLOB kissfft "${PACK}/kissfft/libkissfft-float.so.*")
if(NOT kissfft)
  message(FATAL_ERROR "Give -DPACK=FOLDER, the absolute path of a pack with its kissfft/")
endif()

# Whole stages, but for the files that need other libraries. From an archive the linker takes only what is called.
set(sources "${root}/tools/evaluation/note_scores.cpp" "${root}/tools/evaluation/frame_scores.cpp")
foreach(stage core/numeric core/model core/inference core/hearing core/players core/synthesis core/augmentation
              training/simulation)
  file(GLOB files CONFIGURE_DEPENDS "${root}/${stage}/*.cpp")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" foreign REGEX "^#include [<\"](fmt|nlohmann|midi)/")
    if(NOT foreign)
      list(APPEND sources "${file}")
    endif()
  endforeach()
endforeach()
add_library(stages STATIC ${sources})
set_target_properties(stages PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(stages PUBLIC "${root}/include" "${root}/core" "${root}/core/codecs" "${root}/tools"
                                         "${root}/training" "${PACK}")
target_compile_features(stages PUBLIC cxx_std_20)
target_compile_definitions(stages PUBLIC kiss_fft_scalar=float NDEBUG)
target_compile_options(stages PUBLIC -O3 -march=native -fno-math-errno)
target_link_libraries(stages PUBLIC ${kissfft})
target_link_libraries(_examples PRIVATE stages)

# A module may link with symbols missing, so only importing it shows that it is whole.
add_custom_command(TARGET _examples POST_BUILD COMMAND "${Python_EXECUTABLE}" -c "import _examples"
                   WORKING_DIRECTORY "$<TARGET_FILE_DIR:_examples>" VERBATIM)
