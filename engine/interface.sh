#!/bin/sh
# The library's interface is the headers in each layer's include/tailor. From them this writes
#   interface.sh header     <tailor/tailor.h>, which includes them all
#   interface.sh exports    the linker's version script, which exports what they declare
set -e
export LC_ALL=C
cd "$(dirname "$0")/.."
case $1 in
header)
    echo '/* libtailor: computerized adaptive testing. This includes every public header. */'
    printf '#ifndef TAILOR_H\n#define TAILOR_H\n\n'
    printf '%s\n' ./*/include/tailor/*.h version.h | sed 's|.*/||; s|.*|#include "tailor/&"|' | sort
    printf '\n#endif\n'
    ;;
exports)
    echo '{ global:'
    grep -hE '^[a-z_]' ./*/include/tailor/*.h | grep -oE 'tailor_[a-z0-9_]+\(' | tr '(' ';' | sort -u
    echo 'local: *; };'
    ;;
esac
