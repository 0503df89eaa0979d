#!/bin/sh
# Writes the template of every text that examinees read to the file named.
set -eu
template=$(realpath "$1")
cd "$(dirname "$0")/../../.."
# The engine knows nothing of gettext, so its reasons for ending a test are marked here.
{
    sed -n 's/.*\.description = \("[^"]*"\).*/N_(\1);/p' engine/stopping/*.c
    echo 'N_("an administrator ended the test");'
} | xgettext --language=C --from-code=UTF-8 --keyword=_ --keyword=N_ --no-location \
    --output="$template" ui/screens/*.[ch] ui/commands/take/*.[ch] itembank/session/prompt.c -
