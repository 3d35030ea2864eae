# A user's project with every target, component and argument. It is configured and never built:
# tests/package builds one.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

set(components reference_cpu naive optimized witness emulator testing)
find_package(scanlab 0.1 REQUIRED COMPONENTS ${components})
foreach(component IN LISTS components)
  if(NOT TARGET scanlab::${component})
    message(FATAL_ERROR "There is no target scanlab::${component}")
  endif()
endforeach()

enable_testing()
scanlab_add_emulated_test(NAME options COMMAND env
                          SCHEDULE shuffled SEED 7 ARCH 75 STEP_LIMIT 1000 NO_CHECKS)
