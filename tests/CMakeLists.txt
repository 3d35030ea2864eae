include(ScanlabTesting)

foreach(folder benchmarks io core properties verify words cli labs show)
  add_subdirectory(${folder})
endforeach()
foreach(folder machine runtime programs conformance checkers faults search)
  add_subdirectory(emulator/${folder})
endforeach()
