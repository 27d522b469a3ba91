# The package as a wheel lays it out. Python itself is not sanitized.
if(SATURA_BUILD_SHARED AND NOT SATURA_SANITIZE)
  find_package(Python3 3.9 REQUIRED)
  set(package ${CMAKE_CURRENT_BINARY_DIR}/python/satura)
  add_custom_target(
    python_package ALL
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/python/satura ${package}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:satura_shared> ${package}/libsatura${CMAKE_SHARED_LIBRARY_SUFFIX}
    VERBATIM)
  add_test(NAME python COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/test_module.py $<TARGET_FILE:satura-opt>
                               ${SATURA_GLSLANG})
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/python)
endif()
