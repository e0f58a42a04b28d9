# OpenVINO's runtime, from the wheel that script/setup unpacks. Only the processor plug-in, and the readers of ONNX
# and of compiled networks, are taken; its telemetry is Python, and none of that is used.
set(openvino_root "${EARSCORE_DEPS}/openvino")
file(GLOB openvino_library "${openvino_root}/libs/libopenvino.so.*")
if(NOT openvino_library)
  message(FATAL_ERROR "OpenVINO is not in ${openvino_root}: run script/setup")
endif()

file(GLOB openvino_parts "${openvino_root}/libs/libopenvino_intel_cpu_plugin.so"
     "${openvino_root}/libs/libopenvino_onnx_frontend.so.*" "${openvino_root}/libs/libopenvino_ir_frontend.so.*"
     "${openvino_root}/libs/libtbb.so.*")
stage(lib/earscore ${openvino_library} ${openvino_parts})

add_library(openvino SHARED IMPORTED)
set_target_properties(openvino PROPERTIES IMPORTED_LOCATION "${openvino_library}")
target_include_directories(openvino INTERFACE "${openvino_root}/include")
