# scanlab::testing, which holds a user's kernel to the reference. The property suite is built on it.

include(ScanlabTestingKit.cmake)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${scanlab_include_dir}/scanlab/testing SYMBOLIC)
scanlab_define_testing(${PROJECT_SOURCE_DIR})
target_link_libraries(scanlab_testing PRIVATE scanlab_options scanlab_emulator_host)
add_dependencies(scanlab_testing scanlab_emulator)

if(NOT SCANLAB_INSTALL)
  return()
endif()

# It is installed as source, with the part of the emulator that steers it.
set(steering_sources emulator/host/control.cpp emulator/host/device.cpp emulator/host/options.cpp)
set(steering_headers emulator/checkers/counters.hpp emulator/host/control.hpp
  emulator/host/control_abi.hpp emulator/host/device.hpp emulator/host/options.hpp
  emulator/host/shell.hpp emulator/host/verdict.hpp)
set(source_dir ${CMAKE_INSTALL_DATADIR}/scanlab/src)
foreach(file ${scanlab_testing_sources} ${steering_sources} ${steering_headers})
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${source_dir}/${folder})
endforeach()
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scanlab/testing
        FILES_MATCHING PATTERN *.hpp)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/scanlab)
configure_package_config_file(ScanlabTestingTarget.cmake.in ScanlabTestingTarget.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS source_dir CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(FILES ScanlabTestingKit.cmake ${CMAKE_CURRENT_BINARY_DIR}/ScanlabTestingTarget.cmake
        DESTINATION ${package_dir})
