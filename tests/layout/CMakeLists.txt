# The folders and what each may include, and the report on the tiers' coverage.
find_package(Python3 3.10 COMPONENTS Interpreter)
add_test(NAME layout COMMAND ${Python3_EXECUTABLE} -B -m unittest -v tests/layout/layout_test.py
                     tests/layout/coverage_test.py
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(layout PROPERTIES DISABLED $<NOT:$<BOOL:${Python3_FOUND}>>)
