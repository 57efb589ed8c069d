# shellcheck shell=bash
# Set-up shared by run, test and lint, which set $root first. Everything is printed on standard error, and a
# failure exits with status 2.

: "${root:?must name the top of the project}"
build=$root/build

# Configuring looks for every library, so running needs the same packages as testing. GCC 16 and CMake 4.4
# are the machine's own: Debian 12 has neither.
build_packages=(
  clang-22 libclang-rt-22-dev lld-22 llvm-22 ninja-build git pkgconf zip
  libglib2.0-dev libxxhash-dev libfmt-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libpugixml-dev
  libcsv-dev librapidcheck-dev libgtest-dev libgmock-dev libbenchmark-dev
)

fail() {
  echo "infercheck: $*" >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

# Prints those of the given Debian packages that are not installed. On a system without apt it prints nothing,
# and a failure to configure names the packages instead.
missing_packages() {
  have dpkg-query && have apt-get || return 0
  local installed package
  # shellcheck disable=SC2016 # dpkg-query expands these.
  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<$package installed>"* ]] || echo "$package"
  done
}

install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    have sudo || fail "run this as root first: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "infercheck: installing ${missing[*]}" >&2
  # One unreachable source fails the update, although the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install ${missing[*]}"
}

# Runs a command while no other script is setting this tree up.
with_lock() {
  have flock || fail "flock is needed (Debian: util-linux)"
  {
    flock 9 || fail "could not lock $root"
    "$@"
  } 9<"$root"
}

# Runs a build tool without the caller's input, and without the lock, which a compiler cache's daemon would keep.
detached() { "$@" </dev/null 9<&-; }

# A build folder holds absolute paths, so one that was moved or copied with its tree would build the old tree.
is_configured() {
  [[ -f $build/build.ninja && -f $build/CMakeCache.txt && $build/share/infercheck/ops -ef $root/ops ]]
}

configure() {
  install_packages "${build_packages[@]}"
  is_configured || detached cmake -S "$root" --preset default --fresh >&2 ||
    fail "could not configure the build; it needs GCC 16, CMake 4.4 and what these Debian packages provide: ${build_packages[*]}"
}

# Leaves out the lines that Ninja prints even when there is nothing to do.
run_ninja() {
  detached ninja -C "$build" "$1" 2>&1 |
    sed -e '/^ninja: Entering directory/d' -e '/Re-checking globbed/d' -e '/^ninja: no work to do/d' -u >&2
}

# build_target TARGET: brings it up to date. Packages are looked at only if that fails or was never done.
build_target() {
  if is_configured; then
    run_ninja "$1" && return
    [[ -n $(missing_packages "${build_packages[@]}") ]] || fail "the build failed"
  fi
  configure
  run_ninja "$1" || fail "the build failed"
}
