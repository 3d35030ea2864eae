# scanlab_add_test_program(NAME SOURCES file... [LIBRARIES target...] [OWN_MAIN] [NO_CTEST])
#
# A Catch2 program that CTest runs as one test. OWN_MAIN: the sources define main. NO_CTEST: the
# caller adds the tests. Host code is not optimised, as compiling it takes longer than running it.
function(scanlab_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_MAIN;NO_CTEST" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE scanlab_options ${arg_LIBRARIES}
                        $<IF:$<BOOL:${arg_OWN_MAIN}>,Catch2::Catch2,Catch2::Catch2WithMain>)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(NOT arg_NO_CTEST)
    add_test(NAME ${name} COMMAND ${name})
    # Catch2 exits with 4 when every test was skipped.
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 4)
  endif()
endfunction()
