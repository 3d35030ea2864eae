# A second copy of host code, under AddressSanitizer and UndefinedBehaviorSanitizer. Two programs
# use it, and neither is built unless it is asked for: sanitized_tests, and with clang, fuzzer.

add_library(scanlab_sanitizers INTERFACE)
target_link_libraries(scanlab_sanitizers INTERFACE scanlab_options fmt::fmt
  nlohmann_json::nlohmann_json scanlab::zstd scanlab::lz4 Iconv::Iconv ZLIB::ZLIB
  ${SCANLAB_utf8proc_LIBRARY})
target_include_directories(scanlab_sanitizers SYSTEM INTERFACE
  ${SCANLAB_utf8proc_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(scanlab_sanitizers INTERFACE
  _GLIBCXX_ASSERTIONS SCANLAB_VERSION="${PROJECT_VERSION}")
set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(scanlab_sanitizers INTERFACE ${sanitize} -g1 -UNDEBUG -ffp-contract=off)
target_link_options(scanlab_sanitizers INTERFACE ${sanitize})
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(scanlab_sanitizers INTERFACE -O1 -fsanitize=fuzzer-no-link)
  # The fuzzer never launches a kernel, and the semantics are slow to optimise.
  set(machine ${PROJECT_SOURCE_DIR}/verify/emulator/machine)
  file(GLOB semantics ${machine}/execute/*.cpp ${machine}/instructions/*.cpp)
  set_source_files_properties(${semantics} PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
else()
  target_compile_options(scanlab_sanitizers INTERFACE -O0)
endif()

# scanlab_sanitize(NAME [UNITY] [LIKE target] [SOURCES file...])
#
# The objects sanitized_NAME, made from the sources of a target, or from those that are listed.
function(scanlab_sanitize name)
  cmake_parse_arguments(PARSE_ARGV 1 arg UNITY LIKE SOURCES)
  if(arg_LIKE)
    get_target_property(folder ${arg_LIKE} SOURCE_DIR)
    get_target_property(arg_SOURCES ${arg_LIKE} SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  endif()
  add_library(sanitized_${name} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(sanitized_${name} PUBLIC scanlab_sanitizers PRIVATE Catch2::Catch2)
  # clang-tidy would otherwise check each file twice.
  set_target_properties(sanitized_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                        UNITY_BUILD ${arg_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

set(cli ${PROJECT_SOURCE_DIR}/cli)
scanlab_sanitize(files UNITY LIKE scanlab_files)
scanlab_sanitize(io UNITY LIKE scanlab_cli_io)
scanlab_sanitize(machine LIKE scanlab_machine)
target_precompile_headers(sanitized_machine PRIVATE
  ${PROJECT_SOURCE_DIR}/verify/emulator/machine/instructions/lanewise.hpp <algorithm> <cmath>)
scanlab_sanitize(settings UNITY SOURCES
  ${cli}/bench/json.cpp ${cli}/bench/measurement.cpp ${cli}/bench/plot.cpp ${cli}/command.cpp
  ${PROJECT_SOURCE_DIR}/verify/emulator/host/options.cpp ${token_reader})
scanlab_sanitize(grader UNITY LIKE scanlab_grader)
# Only its reader of manifests runs here, and that needs nothing installed.
target_compile_definitions(sanitized_grader PRIVATE
                           SCANLAB_LABS_INSTALLED="" SCANLAB_RUNNER_INSTALLED="")
target_link_libraries(sanitized_grader PUBLIC scanlab_launcher scanlab_checkers scanlab::dw)
scanlab_sanitize(targets UNITY SOURCES ${fuzz_targets})
set(readers sanitized_files sanitized_io sanitized_machine sanitized_settings sanitized_grader
            sanitized_targets)

scanlab_sanitize(io_tests UNITY LIKE io_tests)
scanlab_sanitize(machine_tests UNITY LIKE machine_test)
scanlab_sanitize(core_tests UNITY SOURCES
  ../core/arguments_test.cpp ../core/operators_test.cpp ../core/reference_test.cpp)

add_executable(sanitized_tests EXCLUDE_FROM_ALL replay_test.cpp)
target_link_libraries(sanitized_tests PRIVATE ${readers} sanitized_io_tests sanitized_machine_tests
                      sanitized_core_tests Catch2::Catch2WithMain)
set_target_properties(sanitized_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE ${readers})
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
