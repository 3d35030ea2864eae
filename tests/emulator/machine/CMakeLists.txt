scanlab_add_test_program(machine_test
  SOURCES collective_test.cpp control_test.cpp instruction_test.cpp limit_test.cpp memory_test.cpp
          module_test.cpp observer_test.cpp schedule_test.cpp test_kernel.cpp
  LIBRARIES scanlab_machine scanlab::zstd scanlab::lz4)
# One unit compiles Catch2's headers once.
set_target_properties(machine_test PROPERTIES UNITY_BUILD ON)
