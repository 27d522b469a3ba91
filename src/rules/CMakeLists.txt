file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.rules)
set(rule_tables ${CMAKE_CURRENT_BINARY_DIR}/rule_tables.inc)
add_custom_command(
  OUTPUT ${rule_tables}
  COMMAND ${generate_rules} ${rule_tables} ${rule_files}
  DEPENDS ${generators} ${generate_rules} ${rule_files}
  VERBATIM)
target_sources(satura_core PRIVATE ${rule_tables})
