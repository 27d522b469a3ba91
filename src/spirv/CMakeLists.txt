if(NOT SATURA_HOST_BUILD)
  add_executable(generate_grammar ${CMAKE_CURRENT_LIST_DIR}/generator/generate_grammar.cpp)
  target_link_libraries(generate_grammar PRIVATE nlohmann_json::nlohmann_json)
  # It runs once, so compiling it quickly matters more than running it quickly.
  target_compile_options(generate_grammar PRIVATE -O0)
endif()

set(grammar_dir ${SPIRV_HEADERS_DIR}/spirv/unified1)
set(grammar_tables ${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc ${CMAKE_CURRENT_BINARY_DIR}/requirements.inc)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND generate_grammar ${grammar_dir}/spirv.core.grammar.json
          ${grammar_dir}/extinst.glsl.std.450.grammar.json ${grammar_tables}
  DEPENDS generate_grammar ${grammar_dir}/spirv.core.grammar.json
  VERBATIM)
target_sources(satura_core PRIVATE ${grammar_tables})
