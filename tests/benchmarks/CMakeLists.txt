find_package(Python3 3.10 COMPONENTS Interpreter)
add_custom_target(benchmark_test_programs ALL)
add_dependencies(benchmark_test_programs benchmark_programs)

foreach(topic page measure)
  add_test(NAME benchmarks_${topic}
           COMMAND ${Python3_EXECUTABLE} -B -m unittest -v tests/benchmarks/${topic}_test.py
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(benchmarks_${topic} PROPERTIES
                       ENVIRONMENT SCANLAB_PROGRAM=$<TARGET_FILE:scanlab>
                       DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
endforeach()
