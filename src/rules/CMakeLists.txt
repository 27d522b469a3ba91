# The generator is made of the same parser that loads rules at run time, and of what that needs.
set(generator_sources rules/generator/generate_rules.cpp rules/inference.cpp rules/lexer.cpp rules/parser.cpp
                      rules/predicates.cpp rules/rule_set.cpp rules/statements.cpp
                      ir/ops.cpp ir/types.cpp support/format.cpp support/parse_number.cpp)
if(NOT SATURA_HOST_BUILD)
  add_executable(generate_rules ${generator_sources})
  target_include_directories(generate_rules PRIVATE .)
  target_include_directories(generate_rules SYSTEM PRIVATE ${SPIRV_HEADERS_DIR}
                             $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(generate_rules PRIVATE -O0)
endif()

file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.rules)
set(rule_tables ${CMAKE_CURRENT_BINARY_DIR}/rule_tables.inc)
add_custom_command(
  OUTPUT ${rule_tables}
  COMMAND generate_rules ${rule_tables} ${rule_files}
  DEPENDS generate_rules ${rule_files}
  VERBATIM)
target_sources(satura_core PRIVATE ${rule_tables})
