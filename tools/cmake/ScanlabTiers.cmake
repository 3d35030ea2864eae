# The library: one header-only target for each tier, and one for the stock libraries' witness.

# Users write <scanlab/naive/scan.cuh>. In the build tree, links give the folders that prefix.
set(scanlab_include_dir ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${scanlab_include_dir}/scanlab)

function(scanlab_add_headers path)
  cmake_path(GET path FILENAME folder)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${scanlab_include_dir}/scanlab/${folder} SYMBOLIC)
  add_library(scanlab_${folder} INTERFACE)
  add_library(scanlab::${folder} ALIAS scanlab_${folder})
  set_target_properties(scanlab_${folder} PROPERTIES EXPORT_NAME ${folder})
  target_link_libraries(scanlab_${folder} INTERFACE ${ARGN})
  if(SCANLAB_INSTALL)
    install(TARGETS scanlab_${folder} EXPORT scanlab)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${path} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scanlab)
  endif()
endfunction()

scanlab_add_headers(core)
target_compile_features(scanlab_core INTERFACE cxx_std_20)
target_include_directories(scanlab_core INTERFACE
  $<BUILD_INTERFACE:${scanlab_include_dir}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

scanlab_add_headers(reference_cpu scanlab::core)
if(SCANLAB_CUDA)
  scanlab_add_headers(naive scanlab::core CUDA::cudart)
  scanlab_add_headers(optimized scanlab::core CUDA::cudart)
  scanlab_add_headers(verify/witness scanlab::core CUDA::cudart ${CMAKE_DL_LIBS})
  # An older CMake refuses the feature in a parent project. There, CUDA takes C++'s standard.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2 OR PROJECT_IS_TOP_LEVEL)
    foreach(folder naive optimized witness)
      target_compile_features(scanlab_${folder} INTERFACE cuda_std_20)
    endforeach()
  endif()
endif()
