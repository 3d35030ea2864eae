# The readers and writers of data files. There is no CUDA in them.

add_library(scanlab_cli_io STATIC
  cell_scanner.cpp
  column.cpp
  header.cpp
  key_builder.cpp
  layout.cpp
  matrix_market.cpp
  npy.cpp
  number.cpp
  read.cpp
  sample.cpp
  selection.cpp
  text_reader.cpp
  write.cpp)
target_link_libraries(scanlab_cli_io PUBLIC scanlab_files PRIVATE scanlab_options fmt::fmt)
# Compiled as one file, the library parses its headers once, and the calls made for each cell inline.
set_target_properties(scanlab_cli_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(scanlab_cli_io PRIVATE -fno-semantic-interposition)
