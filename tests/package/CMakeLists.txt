# A sanitized library needs a sanitized consumer.
if(SATURA_INSTALL AND NOT SATURA_SANITIZE)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_LIST_DIR}/installed ${PROJECT_BINARY_DIR})
endif()
