# cmake -D ROOT=folder -D FILES=a,b,... -D OUTPUT=file.cpp -P embed.cmake
# Defines embedded_files() of embedded.hpp, with each file as a raw string literal.
string(REPLACE "," ";" files "${FILES}")
set(entries "")
foreach(path IN LISTS files)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"viewer/embedded.hpp\"

std::span<const scanlab::viewer::embedded_file> scanlab::viewer::embedded_files() {
  static const embedded_file files[] = {
${entries}  };
  return files;
}
")
