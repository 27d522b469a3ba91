find_program(SATURA_SPIRV_OPT spirv-opt HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)
target_compile_definitions(compat_test PRIVATE SATURA_SPIRV_OPT="${SATURA_SPIRV_OPT}")
add_dependencies(compat_test satura-opt satura)
add_test(NAME spirv-cross COMMAND ${CMAKE_CURRENT_LIST_DIR}/spirv_cross ${PROJECT_BINARY_DIR})
