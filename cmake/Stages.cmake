# add_stage(FOLDER [USES stage...]) makes two targets of a folder, named for its last part: NAME-objects has its
# sources, and NAME-headers lets others include its headers as "NAME/file.h". A stage sees only the stages that it uses,
# and those that they use, so an include that runs the wrong way does not compile.
function(add_stage folder)
  cmake_parse_arguments(PARSE_ARGV 1 stage "" "" USES)
  get_filename_component(name ${folder} NAME)
  set(root "${PROJECT_BINARY_DIR}/stages/${name}")
  file(MAKE_DIRECTORY "${root}")
  file(RELATIVE_PATH from_root "${root}" "${earscore_root}/${folder}")
  file(CREATE_LINK "${from_root}" "${root}/${name}" SYMBOLIC)
  list(TRANSFORM stage_USES APPEND -headers)
  add_library(${name}-headers INTERFACE)
  target_include_directories(${name}-headers INTERFACE "${root}")
  target_link_libraries(${name}-headers INTERFACE settings ${stage_USES})

  file(GLOB sources CONFIGURE_DEPENDS "${earscore_root}/${folder}/*.cpp")
  add_library(${name}-objects OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${name}-objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${name}-objects PRIVATE $<$<NOT:$<PLATFORM_ID:Emscripten>>:-fno-semantic-interposition>)
  target_link_libraries(${name}-objects PRIVATE ${name}-headers)
  set(stages ${stages} ${name} PARENT_SCOPE)
endfunction()

get_filename_component(earscore_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
