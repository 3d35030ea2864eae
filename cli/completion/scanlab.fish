# Completion for fish. The program says what may come next; where it says nothing, files do.
function __scanlab_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l last (commandline --current-token)
    $words[1] complete -- $words[2..-1] "$last" 2>/dev/null | string match --entire ''
    or __fish_complete_path "$last"
end
complete --command scanlab --no-files --arguments '(__scanlab_offers)'
