find_package(CLI11 REQUIRED)

add_library(tool_support STATIC common/arguments.cpp common/module_file.cpp common/system_posix.cpp)
target_include_directories(tool_support PUBLIC .)
target_link_libraries(tool_support PUBLIC satura_core PRIVATE CLI11::CLI11)
# CLI11's code runs once, so the pages that it fills cost more than its instructions.
set_source_files_properties(common/arguments.cpp PROPERTIES COMPILE_OPTIONS -Os)

foreach(tool IN ITEMS satura-opt satura)
  add_executable(${tool} ${tool}/main.cpp)
  target_link_libraries(${tool} PRIVATE tool_support)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
if(SATURA_STATIC_TOOLS)
  target_link_options(satura-opt PRIVATE -static)
endif()
target_sources(satura PRIVATE satura/prove_command.cpp)
if(SATURA_BUILD_PROVER)
  # The linker keeps the first copy of each inline function, and the prover is built without optimization.
  target_link_libraries(satura PRIVATE satura_core satura_prover)
endif()
find_package(Threads REQUIRED)
target_sources(satura PRIVATE satura/batch.cpp)
target_link_libraries(satura PRIVATE Threads::Threads)
