# scanlab::testing as a user meets it: right kernels pass, and each wrong one gets its report.

# The host side of the CUDA file only launches kernels, and is not worth optimising.
string(REGEX REPLACE "-O[0-9s]" "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
scanlab_add_test_program(verify_tests SOURCES subjects.cu axes.cu report_test.cpp
                         LIBRARIES scanlab::testing)
set_source_files_properties(report_test.cpp PROPERTIES
  COMPILE_DEFINITIONS VERIFY_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
