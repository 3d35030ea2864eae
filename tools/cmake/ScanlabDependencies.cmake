# Libraries of the program, the emulator and the tests: the system's if it has them, else fetched.

include(FetchContent)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "The program and the emulator need g++ 12 or later. "
                      "Without SCANLAB_PROGRAM and SCANLAB_EMULATOR there is the library alone.")
endif()

function(scanlab_fetch package target repository tag)
  # With a SOURCE_SUBDIR that does not exist, FetchContent leaves add_subdirectory to us. Before
  # CMake 3.28, that is the one way to keep a library's own targets out of `all` and `install`.
  FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
                       GIT_TAG ${tag} GIT_SUBMODULES "" SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${package})
  if(NOT TARGET ${target})  # A parent project's own declaration would have added it.
    FetchContent_GetProperties(${package} SOURCE_DIR fetched BINARY_DIR built)
    set(BUILD_SHARED_LIBS OFF)
    add_subdirectory(${fetched} ${built} EXCLUDE_FROM_ALL SYSTEM)
  endif()
endfunction()

function(scanlab_require package version target repository tag)
  if(NOT TARGET ${target})
    find_package(${package} ${version} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    return()
  elseif(NOT SCANLAB_FETCH)
    message(FATAL_ERROR "${package} ${version} is not installed, and SCANLAB_FETCH is off")
  endif()
  message(STATUS "${package} ${version} is not installed: fetching ${repository}")
  scanlab_fetch(${package} ${target} ${repository} ${tag})
endfunction()

# The emulator is a shared library, and static ones are linked into it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

scanlab_require(fmt 9 fmt::fmt fmtlib/fmt 11.2.0)
scanlab_require(nlohmann_json 3.11 nlohmann_json::nlohmann_json nlohmann/json v3.12.0)
if(SCANLAB_PROGRAM)
  scanlab_require(CLI11 2.1 CLI11::CLI11 CLIUtils/CLI11 v2.5.0)
endif()
if(SCANLAB_TESTS)
  # An older one exits with the number of failures, which CTest would take for a skip code.
  scanlab_require(Catch2 3.7.1 Catch2::Catch2 catchorg/Catch2 v3.8.1)
  # It has no releases.
  scanlab_require(rapidcheck "" rapidcheck emil-e/rapidcheck ff6af6fc683159deb51c543b065eba14dfcf329b)
endif()

# nvcc compresses PTX with zstd or lz4. The other two, of elfutils, read programs' sections and lines.
set(names zstd lz4 elf dw)
set(headers zstd.h lz4.h gelf.h elfutils/libdwfl.h)
foreach(name header IN ZIP_LISTS names headers)
  find_path(SCANLAB_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(SCANLAB_${name}_LIBRARY ${name} REQUIRED)
  add_library(scanlab::${name} UNKNOWN IMPORTED)
  set_target_properties(scanlab::${name} PROPERTIES
    IMPORTED_LOCATION ${SCANLAB_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${SCANLAB_${name}_INCLUDE_DIR})
endforeach()
