# scanlab_add_emulated_test(NAME name COMMAND program [argument...]
#                           [SEED n] [SEEDS n] [SCHEDULE name] [ARCH n] [STEP_LIMIT n] [NO_CHECKS])
#
# Adds a test that runs a CUDA program on the emulator. It fails if the program does, or if a
# checker finds a fault. If the program is a target of this project, it is linked with the shared
# runtime and compiled with line information. Its architectures must include PTX ("75", not
# "75-real"). SEEDS runs it with n seeds, from SEED on, and stops at the first that fails.
function(scanlab_add_emulated_test)
  set(valued SEED SCHEDULE ARCH STEP_LIMIT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "NO_CHECKS" "NAME;SEEDS;${valued}" "COMMAND")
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
      set_target_properties(${program} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
      target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
      # For the host's lines. It must not lower the level that the project asks for.
      target_compile_options(${program} BEFORE PRIVATE
        "$<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-g1,-g1>>")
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

  if(DEFINED arg_SEEDS)
    if(TARGET ${program})
      list(POP_FRONT arg_COMMAND)
      list(PREPEND arg_COMMAND $<TARGET_FILE:${program}>)
    endif()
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
