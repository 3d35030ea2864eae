# shellcheck shell=bash
# Completion for bash. The program says what may come next; where it says nothing, files do.
_scanlab() {
  local word words=()
  # bash splits --flag=value in three, which is --flag value with the "=" left out.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${words[@]}" "${2#=}" 2>/dev/null | cut -f 1)
}
complete -o default -F _scanlab scanlab
