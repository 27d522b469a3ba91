# What a wheel holds beside python/satura: the shared library, under a name without a version, and satura-opt.
set_target_properties(satura_shared PROPERTIES PREFIX lib)
set_property(TARGET satura_shared PROPERTY VERSION)
set_property(TARGET satura_shared PROPERTY SOVERSION)
# Python may already have loaded an older C++ library than the compiler's.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT APPLE)
  target_link_options(satura_shared PRIVATE -static-libstdc++ -static-libgcc)
endif()
install(TARGETS satura_shared LIBRARY DESTINATION satura RUNTIME DESTINATION satura ARCHIVE EXCLUDE_FROM_ALL)
install(TARGETS satura-opt DESTINATION ${SKBUILD_SCRIPTS_DIR})
