# scanlab::testing, which holds a user's kernel to the reference. The property suite is built on it.

include(ScanlabTestingKit.cmake)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${scanlab_include_dir}/scanlab/testing SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/verify/algorithms ${scanlab_include_dir}/scanlab/algorithms SYMBOLIC)
scanlab_define_testing(${PROJECT_SOURCE_DIR})
target_link_libraries(scanlab_testing PRIVATE scanlab_options scanlab_emulator_host)
add_dependencies(scanlab_testing scanlab_emulator)

if(NOT SCANLAB_INSTALL)
  return()
endif()

# It is installed as source, with the part of the emulator that steers it.
set(source_dir ${CMAKE_INSTALL_DATADIR}/scanlab/src)
get_target_property(steering_sources scanlab_emulator_host SOURCES)
install(DIRECTORY ../emulator/host DESTINATION ${source_dir}/verify/emulator FILES_MATCHING PATTERN *.?pp)
install(FILES ../emulator/checkers/counters.hpp DESTINATION ${source_dir}/verify/emulator/checkers)
install(DIRECTORY detail DESTINATION ${source_dir}/verify/testing FILES_MATCHING PATTERN *.cpp)
install(DIRECTORY ../algorithms DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scanlab FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scanlab/testing
        FILES_MATCHING PATTERN *.hpp)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/scanlab)
configure_package_config_file(ScanlabTestingTarget.cmake.in ScanlabTestingTarget.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS source_dir
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(FILES ScanlabTestingKit.cmake ${CMAKE_CURRENT_BINARY_DIR}/ScanlabTestingTarget.cmake
        DESTINATION ${package_dir})
