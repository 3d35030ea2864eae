# The CUDA programs that the benchmarks run on the emulator. They land beside scanlab.
add_custom_target(benchmark_programs)
foreach(program block_scan small_launches)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cu)
  target_link_libraries(${program} PRIVATE scanlab_options)
  add_dependencies(benchmark_programs ${program})
endforeach()
