# scanlab_add_emulated_test(NAME name COMMAND program [argument...]
#                           [SEED n] [SCHEDULE name] [ARCH n] [STEP_LIMIT n] [NO_CHECKS])
#
# Adds a test that runs a CUDA program on the emulator. It fails if the program does, or if a
# checker finds a fault. If the program is a target of this project, it is linked with the shared
# runtime and compiled with line information. Its architectures must include PTX ("75", not
# "75-real").
function(scanlab_add_emulated_test)
  set(valued SEED SCHEDULE ARCH STEP_LIMIT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "NO_CHECKS" "NAME;${valued}" "COMMAND")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "scanlab_add_emulated_test needs NAME and COMMAND")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "scanlab_add_emulated_test cannot use: "
                        "${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  list(GET arg_COMMAND 0 program)
  if(TARGET ${program})
    get_target_property(imported ${program} IMPORTED)
    if(NOT imported)
      set_target_properties(${program} PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
      target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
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

  add_test(NAME ${arg_NAME} COMMAND ${arg_COMMAND})
  set_tests_properties(${arg_NAME} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")
endfunction()
