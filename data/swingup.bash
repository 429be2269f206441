# Bash completion for swingup. Commands, options and names come from the program's own output.

# The first words under the headings that match a pattern.
_swingup_section() {
    awk -v heading="^($1):" '/^[^ ]/ { inside = $0 ~ heading; next } inside { print $1 }'
}

_swingup() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words=
    if [[ $COMP_CWORD -eq 1 ]]; then
        words="$("$program" --help | _swingup_section Commands) --help --version"
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help | sed -En 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    elif [[ $previous == --task ]]; then
        words=$("$program" list | _swingup_section Tasks)
    elif [[ $previous == --format || $previous == -f ]]; then
        words="c onnx"
    elif [[ $previous == --trace-episode ]]; then
        words="worst best"
    elif [[ $previous =~ ^(-o|--output|--plugin|--trace|--scores)$ ]]; then
        :
    elif [[ $previous =~ ^(-j|--jobs|--set|--robustness|--episodes|--seed|--name)$ ]]; then
        compopt +o default
    elif [[ $command == list ]]; then
        words=$("$program" list | _swingup_section 'Tasks|Algorithms|Configs')
    elif [[ $command == run ]]; then
        words=$("$program" list | _swingup_section Configs)
    fi 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    # With no reply, bash offers files. A shipped config's name must not hide them.
    if [[ $command == run && $word != -* && ${#COMPREPLY[@]} -gt 0 ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}

complete -o default -F _swingup swingup
