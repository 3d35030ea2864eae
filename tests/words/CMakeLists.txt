scanlab_add_test_program(word_tests OWN_MAIN NO_CTEST
  SOURCES commands_test.cpp instances.cu mapreduce_test.cpp texts.cpp word_count_test.cpp
          word_frequency_test.cpp ../cli/program.cpp ../io/support.cpp
  LIBRARIES scanlab_cli scanlab_property_kit fmt::fmt)
set_property(SOURCE ../cli/program.cpp PROPERTY COMPILE_DEFINITIONS
             SCANLAB_PROGRAMS="$<TARGET_FILE_DIR:scanlab>")
add_dependencies(word_tests scanlab)
# As one file, the tests parse Catch2's headers once.
set_target_properties(word_tests PROPERTIES UNITY_BUILD ON)
# clang-tidy must see the jobs' include path, so their test keeps a compile command of its own.
set_property(SOURCE instances.cu mapreduce_test.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# Apart, so that CTest shows the huge cases as skipped where there is no GPU.
add_test(NAME word_tests COMMAND word_tests "~[huge]")
add_test(NAME word_tests.huge COMMAND word_tests "[huge]")
set_tests_properties(word_tests.huge PROPERTIES SKIP_RETURN_CODE 4 RUN_SERIAL ON)
