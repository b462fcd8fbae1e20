# shellcheck shell=sh
# Sets $platform to the name of this machine's directory under libexec/, and $exe to the
# ending of its executables.
# Linux names itself in /proc, which saves a process on every hook call.
if [ -r /proc/sys/kernel/arch ] && read -r platform </proc/sys/kernel/arch; then
  platform="Linux $platform"
else
  platform=$(uname -sm)
fi
exe=
# shellcheck disable=SC2034 # The scripts that source this one use it.
case $platform in
  Linux*) platform=linux-${platform##* } ;;
  Darwin*) platform=macos-${platform##* } ;;
  MINGW* | MSYS* | CYGWIN*) platform=windows-${platform##* } exe=.exe ;;
  *) platform=${platform%% *}-${platform##* } ;;
esac
case $platform in
  *-arm64) platform=${platform%-*}-aarch64 ;;
  *-amd64) platform=${platform%-*}-x86_64 ;;
esac
