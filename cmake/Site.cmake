# The core as one WebAssembly file, with the models and the music font inside it. script/package makes the site of it.
# backends/browser takes the place of the modules, and of these files.
foreach(file cores installation memory module scratch_file child write_files)
  set_source_files_properties(backends/posix/${file}.cpp PROPERTIES HEADER_FILE_ONLY ON)
endforeach()

set(linked ${stages})
list(REMOVE_ITEM linked augmentation evaluation learning)
list(TRANSFORM linked APPEND -objects)
file(GLOB browser_sources CONFIGURE_DEPENDS backends/browser/*.cpp)
add_executable(core ${browser_sources} ${engraving_sources})
set_source_files_properties(backends/engraving/verovio/drawings.cpp backends/engraving/verovio/fonts.cpp
                            PROPERTIES HEADER_FILE_ONLY ON)
target_link_libraries(core PRIVATE ${linked} internals verovio embind)

file(GLOB networks CONFIGURE_DEPENDS models/*.onnx)
stage(share/earscore/models ${networks})
set_target_properties(core PROPERTIES LINK_DEPENDS "${networks}")
# From -O2 on the linker runs Binaryen, and conda-forge's is too old for its Emscripten.
target_link_options(
  core PRIVATE -O1 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH
  -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=96MB -sSTACK_SIZE=8MB -sEXPORTED_RUNTIME_METHODS=FS
  "-sINCOMING_MODULE_JS_API=instantiateWasm" "--embed-file=${PROJECT_BINARY_DIR}/share/earscore@/earscore"
  "--exclude-file=*.ttf")
