#!/usr/bin/env bash
# Prints the root, library folder and resource folder of the best LLVM, as cmake/project/Libclang.cmake picks it.
# Usage: find.sh LLVM_ROOT [PREFIX...], where an empty LLVM_ROOT means a search. Meson itself cannot list a folder.
set -euo pipefail
shopt -s nullglob

newest_first() {
    (($# == 0)) || printf '%s\n' "$@" | sort --version-sort --reverse
}

if [[ $1 ]]; then
    roots=("$1")
else
    IFS=: read -ra from_environment <<<"${CMAKE_PREFIX_PATH:-}"
    mapfile -t versioned < <(newest_first /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib/llvm[0-9]* /usr/lib64/llvm[0-9]*)
    roots=("${@:2}" "${from_environment[@]}" "${versioned[@]}" /usr/local /usr)
fi

# The library, its API and its builtin headers come from one root, since versions do not mix.
for root in "${roots[@]}"; do
    mapfile -t builtins < <(newest_first "$root"/lib{,64}/clang/*/include/stddef.h)
    [[ ${#builtins[@]} != 0 && -e $root/include/clang-c/Index.h ]] || continue
    resources=${builtins[0]%/include/stddef.h}
    [[ ${resources##*/} =~ ^[0-9]+ && ${BASH_REMATCH[0]} -ge 14 ]] || continue
    for folder in "$root"/lib{,64}; do
        if [[ -e $folder/libclang.so ]]; then
            printf '%s\n' "$root" "$folder" "$resources"
            exit
        fi
    done
done
echo "${roots[*]}" >&2
exit 1
