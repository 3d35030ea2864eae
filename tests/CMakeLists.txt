include(ScanlabTesting)

foreach(folder benchmarks layout io core properties verify words cli labs show package release)
  add_subdirectory(${folder})
endforeach()
foreach(folder machine runtime programs conformance checkers faults search streams)
  add_subdirectory(emulator/${folder})
endforeach()
# Last, since it builds some of the others again under the sanitizers.
add_subdirectory(fuzz)
