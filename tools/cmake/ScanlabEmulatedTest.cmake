# Gives the shared runtime and line information to a target, and to each target of this project
# that it links. One library with the static runtime would keep its kernels from the emulator.
function(scanlab_prepare_for_emulator target)
  get_target_property(original ${target} ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_property(prepared GLOBAL PROPERTY scanlab_prepared_targets)
  if(imported OR target IN_LIST prepared OR target MATCHES "^scanlab_")
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY scanlab_prepared_targets ${target})

  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
    # For the host's lines. It must not lower the level that the project asks for.
    target_compile_options(${target} BEFORE PRIVATE
      "$<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-g1>$<$<COMPILE_LANGUAGE:C,CXX>:-g1>>")
  endif()

  get_property(sources TARGET ${target} PROPERTY SOURCES)
  string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" uses "${sources}")
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(links TARGET ${target} PROPERTY ${property})
    if(links MATCHES "CUDA::cudart_static")
      string(REPLACE "CUDA::cudart_static" "CUDA::cudart" links "${links}")
      set_property(TARGET ${target} PROPERTY ${property} "${links}")
    endif()
    list(APPEND uses "${links}")
  endforeach()
  # A target may be named inside a generator expression, such as $<LINK_ONLY:name>.
  string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${uses}")
  foreach(name IN LISTS names)
    if(TARGET ${name})
      scanlab_prepare_for_emulator(${name})
    endif()
  endforeach()
endfunction()

# scanlab_add_emulated_test(NAME name COMMAND program [argument...]
#                           [SEED n] [SEEDS n] [SCHEDULE name] [ARCH n] [STEP_LIMIT n] [NO_CHECKS]
#                           [SUPPRESS file...] [FAIL_ON kind...] [MAX_LAUNCHES n] [REQUIRE_LAUNCH])
#
# Adds a test that runs a CUDA program on the emulator. It fails if the program does, or if a
# checker finds a fault. If the program is a target of this project, it and the libraries that it
# links get the shared runtime and line information. Their architectures must include PTX ("75", not
# "75-real"). The other keywords are the options of `scanlab emulate`.
function(scanlab_add_emulated_test)
  set(valued SEED SCHEDULE ARCH STEP_LIMIT MAX_LAUNCHES)
  cmake_parse_arguments(PARSE_ARGV 0 arg "NO_CHECKS;REQUIRE_LAUNCH" "NAME;SEEDS;${valued}"
                        "COMMAND;SUPPRESS;FAIL_ON")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "scanlab_add_emulated_test needs NAME and COMMAND")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "scanlab_add_emulated_test cannot use: "
                        "${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}")
  elseif(DEFINED arg_SEEDS AND NOT arg_SEEDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "scanlab_add_emulated_test: SEEDS is at least 1, not '${arg_SEEDS}'")
  endif()

  list(GET arg_COMMAND 0 program)
  if(TARGET ${program})
    get_target_property(imported ${program} IMPORTED)
    if(NOT imported)
      # At the very end, since libraries may be linked or defined after this call.
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                               CALL scanlab_prepare_for_emulator [[${program}]])")
      add_dependencies(${program} scanlab::emulator)
    endif()
  endif()

  # By name and search path, as LD_PRELOAD cannot hold a path with a space.
  set(environment
    LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:scanlab::emulator>
    LD_PRELOAD=path_list_prepend:$<TARGET_FILE_NAME:scanlab::emulator>)
  foreach(option IN LISTS valued)
    if(DEFINED arg_${option})
      list(APPEND environment SCANLAB_${option}=set:${arg_${option}})
    endif()
  endforeach()
  if(arg_NO_CHECKS)
    list(APPEND environment SCANLAB_CHECKS=set:0)
  endif()
  foreach(file IN LISTS arg_SUPPRESS)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND environment SCANLAB_SUPPRESS=path_list_append:${file})
  endforeach()
  foreach(kind IN LISTS arg_FAIL_ON)
    list(APPEND environment SCANLAB_FAIL_ON=string_append:,${kind})
  endforeach()

  if(TARGET ${program} AND (arg_REQUIRE_LAUNCH OR DEFINED arg_SEEDS))
    list(POP_FRONT arg_COMMAND)
    list(PREPEND arg_COMMAND $<TARGET_FILE:${program}>)
  endif()
  if(arg_REQUIRE_LAUNCH)
    # The emulator writes a k at its first launch. `scanlab emulate ctest` wants to hear it too.
    set(require_launch [[
      file=$(mktemp) || exit 3
      SCANLAB_VERDICT_FILE=$file "$@"
      status=$?
      heard=$(cat "$file")
      rm -f "$file"
      printf %s "$heard" >> "${SCANLAB_VERDICT_FILE:-/dev/null}"
      test $status = 0 || exit $status
      test "${heard#*k}" = "$heard" || exit 0
      echo "scanlab: no kernel ran on the emulator, and REQUIRE_LAUNCH asks for one" >&2
      exit 3]])
    list(PREPEND arg_COMMAND sh -c "${require_launch}" sh)
  endif()
  if(DEFINED arg_SEEDS)
    # The script's $0 is the number of seeds, and its "$@" is the command.
    set(each_seed [[
      left=$0
      export SCANLAB_SEED="${SCANLAB_SEED:-0}"
      while "$@"
      do
        left=$((left - 1))
        test $left != 0 || exit 0
        SCANLAB_SEED=$((SCANLAB_SEED + 1))
      done
      echo "scanlab: seed $SCANLAB_SEED is the first that fails" >&2
      exit 1]])
    list(PREPEND arg_COMMAND sh -c "${each_seed}" ${arg_SEEDS})
  endif()

  add_test(NAME ${arg_NAME} COMMAND ${arg_COMMAND})
  set_tests_properties(${arg_NAME} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")
endfunction()
