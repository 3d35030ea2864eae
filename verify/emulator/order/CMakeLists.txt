# The order between a program's launches, copies and host accesses, and the races where there is none.
add_library(scanlab_order STATIC
  footprint.cpp host_lines.cpp host_watch.cpp order_checker.cpp order_report.cpp task.cpp)
target_link_libraries(scanlab_order PUBLIC scanlab_checkers
                      PRIVATE scanlab_options fmt::fmt-header-only scanlab::dw)
target_compile_options(scanlab_order PRIVATE -O2)
set_target_properties(scanlab_order PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
