# The checkers and counters, optimised in any build type. Each half is compiled as one unit, since
# most of a small file's time would go to the same headers.

# These run on every access.
add_library(scanlab_checkers STATIC
  access_backlog.cpp access_history.cpp access_sites.cpp bounds_checker.cpp clock.cpp
  fence_order.cpp flag_traffic.cpp happens_before.cpp kernel_counter.cpp race_checker.cpp
  race_copies.cpp race_volatile.cpp stale_reads.cpp sync_checker.cpp unset_bytes.cpp
  unset_checker.cpp unset_pattern.cpp unset_rules.cpp $<TARGET_OBJECTS:scanlab_reports>)
# The emulator is loaded into any program, so it takes fmt as headers and not as a library.
target_link_libraries(scanlab_checkers PUBLIC scanlab_machine
                      PRIVATE scanlab_options fmt::fmt-header-only)
target_compile_options(scanlab_checkers PRIVATE -O2)

# These run once for each finding or launch.
add_library(scanlab_reports OBJECT
  code_flow.cpp describe.cpp failure_reporter.cpp finding.cpp finding_log.cpp finding_rules.cpp
  library_exceptions.cpp race_index.cpp race_report.cpp report_json.cpp report_sarif.cpp
  report_text.cpp source_text.cpp stale_notes.cpp suite.cpp unset_host.cpp unset_origins.cpp)
target_link_libraries(scanlab_reports
  PRIVATE scanlab_options fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_options(scanlab_reports PRIVATE -O1)
# Only the second group reads the JSON library.
get_target_property(describing scanlab_reports SOURCES)
set_source_files_properties(${describing} PROPERTIES UNITY_GROUP describe)
set_source_files_properties(report_json.cpp report_sarif.cpp report_text.cpp PROPERTIES
                            UNITY_GROUP report)

set_target_properties(scanlab_checkers scanlab_reports PROPERTIES UNITY_BUILD ON
                      UNITY_BUILD_BATCH_SIZE 0 CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON)
set_target_properties(scanlab_reports PROPERTIES UNITY_BUILD_MODE GROUP)
