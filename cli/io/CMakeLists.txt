# The program's file readers and writers. There is no CUDA in them.

find_path(SCANLAB_utf8proc_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(SCANLAB_utf8proc_LIBRARY utf8proc REQUIRED)
find_package(Iconv REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)

add_library(scanlab_cli_io STATIC
  cell_scanner.cpp
  column.cpp
  encoding.cpp
  error.cpp
  file_guard.cpp
  interrupt.cpp
  gzip.cpp
  header.cpp
  json_file.cpp
  key_builder.cpp
  layout.cpp
  matrix_market.cpp
  npy.cpp
  number.cpp
  output_file.cpp
  read.cpp
  sample.cpp
  selection.cpp
  source.cpp
  text_reader.cpp
  unicode.cpp
  whole_text.cpp
  write.cpp)
target_include_directories(scanlab_cli_io PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(scanlab_cli_io SYSTEM PRIVATE ${SCANLAB_utf8proc_INCLUDE_DIR})
target_link_libraries(scanlab_cli_io
  PRIVATE scanlab_options fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv ZLIB::ZLIB
          ${SCANLAB_utf8proc_LIBRARY})
# Compiled as one file, the library parses its headers once, and the calls made for each cell inline.
set_target_properties(scanlab_cli_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(scanlab_cli_io PRIVATE -fno-semantic-interposition)
# JSON files are small, and their parser is slow to optimise.
set_source_files_properties(json_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
