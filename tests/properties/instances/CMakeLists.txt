# Every kernel that the property suite runs, a file for each algorithm.

# The host side of these files only launches kernels, and is not worth optimising.
string(REGEX REPLACE "-O[0-9s]" "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

set(scans scan_naive.cu scan_optimized.cu)
set(gathers reduce.cu compact.cu run_length.cu reduce_by_key.cu reversed.cu column_scan.cu)
set(segments segmented_scan.cu segmented_reduce.cu recurrence.cu fixup.cu spmv.cu huge.cu)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
add_library(scanlab_property_instances OBJECT ${sources})
target_link_libraries(scanlab_property_instances PRIVATE scanlab_options scanlab::witness)

# PTX for the emulator's oldest and newest GPU, and code for the one that this build is for.
set(SCANLAB_EMULATED_ARCHITECTURES 75 90 CACHE STRING "The PTX that the property suite carries")
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
if(NOT architectures MATCHES "native|all")
  foreach(emulated ${SCANLAB_EMULATED_ARCHITECTURES})
    if(NOT emulated IN_LIST architectures AND NOT ${emulated}-virtual IN_LIST architectures)
      list(APPEND architectures ${emulated}-virtual)
    endif()
  endforeach()
endif()
set_target_properties(scanlab_property_instances PROPERTIES CUDA_ARCHITECTURES "${architectures}")

# nvcc spends longer on a file's headers than on its kernels, so the files are compiled in groups.
# -DCMAKE_UNITY_BUILD=OFF keeps them apart, which is quicker while one algorithm is being changed.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(scanlab_property_instances PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(group scans gathers segments)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endif()
