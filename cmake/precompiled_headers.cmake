# Parsing these is a quarter of the library's build, and most of a test's. Boost silences GCC's false alarms with
# pragmas, which GCC 12 forgets in a precompiled header.
set(common_headers <algorithm> <array> <bit> <functional> <map> <optional> <ranges> <set> <span> <string>
                   <vector> <fmt/core.h>)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND common_headers <boost/container/small_vector.hpp>)
endif()
target_precompile_headers(satura_core PRIVATE ${common_headers})
# It chooses how fmt is compiled before it includes it.
set_source_files_properties(src/support/format.cpp TARGET_DIRECTORY satura_core PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

get_property(test_programs GLOBAL PROPERTY SATURA_TEST_PROGRAMS)
if(test_programs)
  # Programs and libraries get different flags for position-independent code, and so could not share the header.
  set_target_properties(test_support ${test_programs} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_precompile_headers(test_support PRIVATE ${common_headers} <filesystem> <gmock/gmock.h>)
  foreach(program IN LISTS test_programs)
    target_precompile_headers(${program} REUSE_FROM test_support)
  endforeach()
endif()
