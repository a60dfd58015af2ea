#!/bin/sh
# usage: caching-cc.sh CACHE SOURCE PROGRAM FLAG...
# Builds each source once, since the tests run the same cases under many faults.
set -eu
[ "$1" != --version ] || exec gcc --version
cached=$1/$(sha256sum <"$2" | cut -c1-32)
source=$2 program=$3
shift 3
if [ ! -e "$cached" ]; then
    gcc -Wall -Wextra -Werror "$source" "$@" -o "$cached.$$"
    mv "$cached.$$" "$cached"
fi
cp "$cached" "$program"
