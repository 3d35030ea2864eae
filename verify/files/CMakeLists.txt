# Reading bytes and text, and writing files safely: what the launcher, the grader and the commands share.

find_path(SCANLAB_utf8proc_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(SCANLAB_utf8proc_LIBRARY utf8proc REQUIRED)
# Where GNU's libiconv is installed, its header hides the C library's, and so it must be linked.
find_library(SCANLAB_iconv_LIBRARY iconv)
if(SCANLAB_iconv_LIBRARY)
  set(Iconv_IS_BUILT_IN OFF)
endif()
find_package(Iconv REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)

add_library(scanlab_files STATIC
  encoding.cpp
  error.cpp
  file_guard.cpp
  gzip.cpp
  interrupt.cpp
  json_file.cpp
  output_file.cpp
  source.cpp
  unicode.cpp
  whole_text.cpp)
target_include_directories(scanlab_files PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(scanlab_files SYSTEM PRIVATE ${SCANLAB_utf8proc_INCLUDE_DIR})
target_link_libraries(scanlab_files
  PRIVATE scanlab_options fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv ZLIB::ZLIB
          ${SCANLAB_utf8proc_LIBRARY})
set_target_properties(scanlab_files PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# JSON files are small, and their parser is slow to optimise.
set_source_files_properties(json_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
