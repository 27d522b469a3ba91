find_program(SATURA_SPIRV_OPT spirv-opt HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)
target_compile_definitions(legalize_test PRIVATE SATURA_SPIRV_OPT="${SATURA_SPIRV_OPT}")
