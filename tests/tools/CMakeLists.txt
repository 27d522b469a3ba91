add_dependencies(tools_test satura-opt satura optimize_file)
get_filename_component(validator_dir ${SATURA_SPIRV_VAL} DIRECTORY)
target_compile_definitions(tools_test PRIVATE SATURA_VALIDATOR_DIR="${validator_dir}")
