# Libraries of the program, the emulator and the tests: the system's if it has them, else fetched.

include(FetchContent)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "The program and the emulator need g++ 12 or later. "
                      "-DSCANLAB_PROGRAM=OFF builds the library alone.")
endif()

macro(scanlab_require package version repository tag)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    if(NOT SCANLAB_FETCH)
      message(FATAL_ERROR "${package} ${version} is not installed, and SCANLAB_FETCH is off")
    endif()
    message(STATUS "${package} ${version} is not installed: fetching ${repository}")
    # With a SOURCE_SUBDIR that does not exist, FetchContent leaves add_subdirectory to us. Before
    # CMake 3.28, that is the one way to keep a library's own targets out of `all` and `install`.
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
                         GIT_TAG ${tag} GIT_SUBMODULES "" SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${package})
    FetchContent_GetProperties(${package} SOURCE_DIR fetched BINARY_DIR built)
    add_subdirectory(${fetched} ${built} EXCLUDE_FROM_ALL SYSTEM)
  endif()
endmacro()

# The emulator is a shared library, and fetched libraries are linked into it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

scanlab_require(CLI11 2.1 CLIUtils/CLI11 v2.5.0)
scanlab_require(fmt 9 fmtlib/fmt 11.2.0)
scanlab_require(nlohmann_json 3.11 nlohmann/json v3.12.0)
if(SCANLAB_TESTS)
  scanlab_require(Catch2 3 catchorg/Catch2 v3.8.1)
  scanlab_require(rapidcheck "" emil-e/rapidcheck ff6af6fc683159deb51c543b065eba14dfcf329b)
endif()

# nvcc compresses PTX with either of these.
foreach(name zstd lz4)
  find_path(SCANLAB_${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(SCANLAB_${name}_LIBRARY ${name} REQUIRED)
  add_library(scanlab::${name} UNKNOWN IMPORTED)
  set_target_properties(scanlab::${name} PROPERTIES
    IMPORTED_LOCATION ${SCANLAB_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${SCANLAB_${name}_INCLUDE_DIR})
endforeach()
