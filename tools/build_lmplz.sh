#!/usr/bin/env bash
# Build KenLM's lmplz, which our n-gram estimates are checked against, and print its folder.
# It is in neither KenLM's wheel nor Debian. Needs cmake, g++ and Boost; see .ci/run.
set -euo pipefail
version=0.3.0
folder="${XDG_CACHE_HOME:-$HOME/.cache}/bnsite-tools"
build="$folder/kenlm-$version/build"
if [ ! -x "$build/bin/lmplz" ]; then
    python3 -m pip download --quiet --no-deps --no-binary kenlm --dest "$folder" "kenlm==$version"
    tar -xzf "$folder/kenlm-$version.tar.gz" -C "$folder"
    cmake -S "$folder/kenlm-$version" -B "$build" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0
    cmake --build "$build" --target lmplz --parallel 2
fi >&2
echo "$build/bin"
