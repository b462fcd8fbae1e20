#!/bin/sh
# The Linux half of git.c: git.sh STREAMS DIRECTORY NAME=VALUE... git ARGUMENT...
exec <"$1.in" >"$1.out" 2>"$1.err"
cd "$2" || exit
shift 2
env -i PATH="$PATH" "$@" || exit

# What Git for Windows finds out about the disk when it makes a repository.
case " $* " in
  *' git init '*)
    [ -d .git ] || exit 0
    printf '[core]\n\tsymlinks = false\n\tignorecase = true\n' >>.git/config
    sed -i 's/filemode = true/filemode = false/' .git/config
    ;;
esac
