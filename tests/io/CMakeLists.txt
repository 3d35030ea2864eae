scanlab_add_test_program(io_tests
  SOURCES doubts_test.cpp matrices_test.cpp matrix_market_test.cpp npy_test.cpp numbers_test.cpp
          saved_files_test.cpp support.cpp tables_test.cpp write_test.cpp
  LIBRARIES scanlab_cli_io nlohmann_json::nlohmann_json)
# As one file, the tests parse Catch2's headers once.
set_target_properties(io_tests PROPERTIES UNITY_BUILD ON)
