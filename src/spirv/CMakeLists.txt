set(grammar_dir ${spirv_includes}/spirv/unified1)
set(grammar_tables ${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc ${CMAKE_CURRENT_BINARY_DIR}/requirements.inc)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND ${generate_grammar} ${grammar_dir}/spirv.core.grammar.json
          ${grammar_dir}/extinst.glsl.std.450.grammar.json ${grammar_tables}
  DEPENDS ${generators} ${generate_grammar} ${grammar_dir}/spirv.core.grammar.json
  VERBATIM)
target_sources(satura_core PRIVATE ${grammar_tables})
