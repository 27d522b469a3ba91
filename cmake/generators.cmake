# The programs that run during the build. Sets `generate_grammar` and `generate_rules` to their paths, and
# `generators` to the targets that make them.
if(CMAKE_HOST_WIN32)
  set(host_suffix .exe)
else()
  set(host_suffix "")
endif()

if(CMAKE_CROSSCOMPILING)
  # A second, native build of this project makes them. The environment is that of the cross compiler.
  include(ExternalProject)
  set(host_dir ${PROJECT_BINARY_DIR}/host)
  set(native ${CMAKE_COMMAND} -E env)
  foreach(variable IN ITEMS CC CXX CPPFLAGS CXXFLAGS LDFLAGS AR RANLIB SDKROOT CMAKE_TOOLCHAIN_FILE)
    list(APPEND native --unset=${variable})
  endforeach()
  set(host_compiler "")
  if(SATURA_HOST_CXX)
    set(host_compiler -DCMAKE_CXX_COMPILER=${SATURA_HOST_CXX})
  endif()
  set(generators satura_generators)
else()
  set(host_dir ${PROJECT_BINARY_DIR})
  set(generators generate_grammar generate_rules)
endif()
set(generate_grammar ${host_dir}/generators/generate_grammar${host_suffix})
set(generate_rules ${host_dir}/generators/generate_rules${host_suffix})

if(CMAKE_CROSSCOMPILING)
  ExternalProject_Add(
    satura_generators
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${host_dir}
    CONFIGURE_COMMAND
      ${native} ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR} --log-level=WARNING
      -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} ${host_compiler} -DSATURA_MIRROR=${SATURA_MIRROR} ${fetched_sources}
      -DFETCHCONTENT_SOURCE_DIR_SPIRV-HEADERS=${spirv_includes}/.. -DSATURA_BUILD_COMMANDS=OFF -DSATURA_BUILD_PROVER=OFF
    BUILD_COMMAND ${native} ${CMAKE_COMMAND} --build <BINARY_DIR> --target generate_grammar generate_rules
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${generate_grammar} ${generate_rules}
    INSTALL_COMMAND "")
  return()
endif()

add_executable(generate_grammar src/spirv/generator/generate_grammar.cpp)

# It is made of the same parser that loads rules at run time, and of what that needs.
set(parser_sources rules/generator/generate_rules rules/inference rules/lexer rules/parser rules/predicates
                   rules/rule_set rules/statements ir/ops ir/types support/format support/parse_number)
list(TRANSFORM parser_sources REPLACE "(.+)" "src/\\1.cpp")
add_executable(generate_rules ${parser_sources})
target_include_directories(generate_rules PRIVATE src)

foreach(generator IN LISTS generators)
  target_include_directories(${generator} SYSTEM PRIVATE ${dependency_includes})
  target_compile_options(${generator} PRIVATE ${quick_to_compile})
  # With a generator expression, Visual Studio adds no folder for the configuration.
  set_target_properties(${generator} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${host_dir}/generators>)
endforeach()
