# Proofs of whole shaders. Like those of rules they need Z3, and so stay out of the library.
if(SATURA_BUILD_PROVER)
  file(GLOB refine_sources CONFIGURE_DEPENDS refine/*.cpp)
  add_library(satura_refine STATIC ${refine_sources})
  target_link_libraries(satura_refine PUBLIC satura_prover)
endif()
