# A library of its own, so that neither the optimizer nor its users need Z3.
if(SATURA_BUILD_PROVER)
  find_path(Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3 REQUIRED)
  find_library(Z3_LIBRARY NAMES z3 libz3 REQUIRED)
  find_package(Threads REQUIRED)
  file(GLOB prover_sources CONFIGURE_DEPENDS prove/*.cpp)
  add_library(satura_prover STATIC ${prover_sources})
  target_include_directories(satura_prover SYSTEM PUBLIC ${Z3_INCLUDE_DIR})
  target_link_libraries(satura_prover PUBLIC satura_core ${Z3_LIBRARY} Threads::Threads)
  target_compile_definitions(satura_prover INTERFACE SATURA_HAS_PROVER)
  # Its time is spent inside the solver.
  target_compile_options(satura_prover PRIVATE ${quick_to_compile})
endif()
