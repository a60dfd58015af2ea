#!/bin/sh
# An adapter: it gets the source and the flags, and starts in an empty directory.
gcc "$@" -o ../program || exit
../program
status=$?
if [ $status -gt 128 ]; then echo "tk> signal $((status - 128))"; else echo "tk> exit $status"; fi
