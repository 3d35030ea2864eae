# The observers behind --show and --trace, compiled as one unit.
add_library(scanlab_trace STATIC abridge.cpp data_flow.cpp origins.cpp recorder.cpp recording.cpp
            timeline.cpp tracing.cpp)
target_link_libraries(scanlab_trace
  PRIVATE scanlab_options scanlab_checkers fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_options(scanlab_trace PRIVATE -O1)
set_target_properties(scanlab_trace PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON)
