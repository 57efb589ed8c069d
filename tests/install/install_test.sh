#!/usr/bin/env bash
# Usage: install_test.sh TEST SOURCE_DIR BUILD_DIR COMPILER
set -euo pipefail
source_dir=$2 build_dir=$3 compiler=$(readlink -f -- "$4")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/moved here"
infercheck=$prefix/bin/infercheck
export INFERCHECK_CACHE_DIR=$scratch/cache
unset CXX INFERCHECK_CLANG LD_LIBRARY_PATH

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: one line of what the command prints matches the pattern.
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  if ((status != $1)) || ! grep -qE -- "$2" <<<"$output"; then
    fail "${*:3} should exit with $1 and print $2, but exited with $status:"$'\n'"$output"
  fi
}

install_and_move() {
  cmake --install "$build_dir" --prefix "$scratch/first" >/dev/null
  mv first "$prefix"
}

# fake_program FILE SCRIPT
fake_program() {
  mkdir -p "$(dirname "$1")"
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

# build_and_test_halve BUILD_DIR
build_and_test_halve() {
  cmake --build "$1" --parallel "$(nproc)"
  RC_PARAMS="seed=1 max_success=50" ctest --test-dir "$1" --no-tests=error --output-on-failure \
    -R 'Halve\.reference|HalveProperty'
}

runs_after_a_move() {
  install_and_move
  [[ -z $(find "$prefix" -type l) ]] || fail "a symbolic link was installed"
  ! grep -rF -e "$source_dir/" -e "$build_dir/" -e "$scratch/first" "$prefix/lib/cmake" ||
    fail "the package names a folder that will be gone"
  for program in "$build_dir"/libexec/infercheck/*; do
    [[ -x $prefix/libexec/infercheck/${program##*/} ]] || fail "$program was not installed"
  done

  expect 0 '[0-9]+\.[0-9]+\.[0-9]+' "$infercheck" --version
  expect 0 '1 operator' "$infercheck" check "$prefix/share/infercheck/ops" --op Abs --cases 200

  # Only the user's own model can tell that this answer is wrong.
  cp -r "$prefix/share/doc/infercheck/examples/halve" .
  rm halve/halve.cases
  sed -i 's|/ 2|/ 4|' halve/halve_infershape.cpp
  expect 1 'halve_infershape.cpp:[0-9]+: error: .*\[reference\]' "$infercheck" check halve --cases 200
}

builds_the_example() {
  install_and_move
  cmake -S "$prefix/share/doc/infercheck/examples/halve" -B halve -G Ninja \
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER=g++ -DCMAKE_UNITY_BUILD=ON
  build_and_test_halve halve
  expect 0 'Halve\.reference' ctest --test-dir halve --show-only
}

uses_the_compilers_runtime() {
  install_and_move
  for tool in clang++-22 ld.lld llvm-symbolizer; do fake_program "tool chain/bin/$tool" :; done
  mkdir "tool chain/lib"
  ln -s "$(g++ -print-file-name=libstdc++.so.6)" "tool chain/lib/libstdc++.so.6"
  expect 0 "calling init: $scratch/tool chain/lib/libstdc\+\+" \
    env LD_DEBUG=libs INFERCHECK_CLANG="tool chain/bin/clang++-22" "$infercheck" --version
}

asks_for_missing_tools() {
  install_and_move
  local check=(env PATH="$scratch/bin" "$infercheck" check --op Abs)
  local configure=(env PATH="$scratch/bin" "$(command -v cmake)" -S "$source_dir" -B build -G Ninja
    -DCMAKE_MAKE_PROGRAM="$(command -v ninja)" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF)

  fake_program bin/clang++ 'echo 14'
  expect 2 'Clang 22 or later.*apt install clang-' "${check[@]}"
  expect 1 'Clang 22 or later.*apt install clang-' "${configure[@]}"
  expect 0 'Example' env PATH="$scratch/bin" "$infercheck" check --help

  fake_program bin/clang++ 'echo 23'
  expect 2 'ld.lld is not installed.*apt install .*lld-23' "${check[@]}"
  fake_program bin/ld.lld :
  expect 2 'llvm-symbolizer is not installed.*apt install .*llvm-23' "${check[@]}"

  # The real compiler, without its runtimes.
  mkdir resources
  fake_program bare-clang++ "exec '$compiler' --driver-mode=g++ -resource-dir '$scratch/resources' \"\$@\""
  expect 1 'sanitizer runtime is not installed.*apt install libclang-rt-' \
    cmake -S "$source_dir" -B bare -G Ninja -DCMAKE_CXX_COMPILER="$scratch/bare-clang++"
}

carries_its_libraries() {
  install_and_move
  cmake --install "$build_dir" --prefix "$prefix" --component carried >/dev/null
  ldd "$infercheck" "$prefix"/libexec/infercheck/infercheck* | grep ' => ' >libraries
  expect 0 "libglib-2.0.so.0 => $prefix/" cat libraries
  ! grep -vF " => $prefix/" libraries | grep -vE 'lib(c|m|dl|resolv|gcc_s|stdc\+\+)\.so' ||
    fail "the tarball would take these from the system"
  expect 0 'glib' ls "$prefix/share/doc/infercheck/third-party"
}

builds_in_a_parent_and_leaves_it_alone() {
  cmake -S "$source_dir/tests/install/parent" -B parent -G Ninja -DCMAKE_CXX_COMPILER=g++ --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON
  ! grep -E -- '-Wshadow|-fuse-ld|-fno-vectorize|-O2' parent/build.ninja || fail "our flags reached the parent"
  build_and_test_halve parent
  cmake --install parent --prefix nothing
  [[ ! -e nothing ]] || fail "the parent installs our files"
}

"$1"
