#!/bin/sh
# Writes the linker's version script: the shared library exports what the public headers declare.
set -e
echo '{ global:'
grep -hE '^[a-z_]' "$1"/*.h | grep -oE 'tailor_[a-z0-9_]+\(' | tr '(' ';' | sort -u
echo 'local: *; };'
