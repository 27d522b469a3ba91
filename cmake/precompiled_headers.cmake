# Parsing these is nearly half of the library's build, and most of a test's.
set(library_headers <algorithm> <array> <bit> <functional> <map> <optional> <ranges> <set> <span> <string>
                    <vector> <fmt/core.h>)
set(common_headers ${library_headers} <cmath> <memory> <ir/module.h> <ir/regions.h> <ir/spirv_names.h> <support/error.h>)
# Boost silences the false alarms of GCC's optimizer with pragmas, which GCC 12 forgets in a precompiled header.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_BUILD_TYPE MATCHES "^(None|Debug)$")
  set(library_headers ${common_headers})
endif()
target_precompile_headers(satura_core PRIVATE ${library_headers})
if(SATURA_BUILD_PROVER)
  target_precompile_headers(satura_refine PRIVATE ${library_headers})
endif()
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
