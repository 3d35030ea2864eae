# The exhaustive search. Its files are small and share their headers, so they compile as one.
add_library(scanlab_search STATIC explorer.cpp planned_schedule.cpp program_search.cpp
            repeated_input.cpp)
target_compile_options(scanlab_search PRIVATE -O1)
set_target_properties(scanlab_search PROPERTIES UNITY_BUILD ON POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(scanlab_search PUBLIC scanlab_machine PRIVATE scanlab_options)
