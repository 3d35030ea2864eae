# The PTX interpreter. The runtime's interface and the checkers are built on it.

# An unoptimised interpreter is ten times slower, so it is optimised whatever the build type:
# fully where a kernel's time goes, and lightly where only the compiler's would.
set(hot_sources
  machine/execute/addressing.cpp
  machine/execute/operands.cpp
  machine/execute/paths.cpp
  machine/execute/scheduler.cpp
  machine/instructions/atomic.cpp
  machine/instructions/barrier.cpp
  machine/instructions/bits.cpp
  machine/instructions/collective.cpp
  machine/instructions/comparison.cpp
  machine/instructions/conversion.cpp
  machine/instructions/floating.cpp
  machine/instructions/integer.cpp
  machine/instructions/lanewise.cpp
  machine/instructions/load_store.cpp
  machine/instructions/move.cpp
  machine/strategy.cpp)
set(decode_sources
  machine/decode/decoder.cpp
  machine/decode/flow.cpp
  machine/decode/image.cpp
  machine/decode/lines.cpp
  machine/decode/linker.cpp
  machine/decode/provenance.cpp
  machine/decode/registers.cpp
  machine/decode/spin_loops.cpp
  machine/decode/symbols.cpp
  machine/decode/types.cpp)
set(support_sources
  machine/execute/faults.cpp
  machine/execute/hang.cpp
  machine/execute/spins.cpp
  machine/instructions/builtins.cpp
  machine/instructions/bulk_store.cpp
  machine/instructions/families.cpp
  machine/instructions/float_format.cpp
  machine/instructions/special_registers.cpp
  machine/machine.cpp
  machine/memory.cpp
  machine/names.cpp)
set(other_sources
  machine/instructions/async_copy.cpp
  machine/instructions/control.cpp
  ptx/body.cpp
  ptx/fat_binary.cpp
  ptx/grammar.cpp
  ptx/lexer.cpp
  ptx/outline.cpp)

add_library(scanlab_machine STATIC ${hot_sources} ${decode_sources} ${support_sources}
            ${other_sources})
target_compile_options(scanlab_machine PRIVATE -O1)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O3)
# Each group is compiled as one unit, since most of a small file's time would go to the same headers.
set_target_properties(scanlab_machine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${decode_sources} PROPERTIES UNITY_GROUP decode)
set_source_files_properties(${support_sources} PROPERTIES UNITY_GROUP support)
# The host compiler must not fuse a multiplication and an addition that the PTX keeps apart.
target_compile_options(scanlab_machine PRIVATE -ffp-contract=off -fno-semantic-interposition)
set_target_properties(scanlab_machine PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(scanlab_machine PRIVATE scanlab_options scanlab::zstd scanlab::lz4)

foreach(folder checkers order host search trace runtime)
  add_subdirectory(${folder})
endforeach()
