#compdef scanlab
# Completion for zsh. The program says what may come next; where it says nothing, files do.
local -a offers
offers=(${(f)"$(${(Q)${~words[1]}} complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
offers=(${${offers/$'\t'/:}%:})
_describe scanlab offers || _files
