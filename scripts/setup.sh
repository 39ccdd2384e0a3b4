# Shared by the scripts beside this file and by .ci/run.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

build_packages=(g++ cmake ninja-build nlohmann-json3-dev libfmt-dev libglm-dev libhwy-dev libcli11-dev libpng-dev zlib1g-dev
  libpugixml-dev tao-pegtl-dev libtinyobjloader-dev libopenexr-dev libre2-dev pkgconf
  libosmesa6-dev libegl-dev libgl-dev libglx-dev libegl-mesa0 libgl1-mesa-dri)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libgles-dev libopengl-dev python3 python3-jsonschema)

# Installs those of the Debian or Ubuntu packages that are missing. Elsewhere it lists them.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  # Mesa 25.1 dropped OSMesa, and fogcheck builds without it.
  apt-cache show libosmesa6-dev >/dev/null 2>&1 || missing=(${missing[@]/libosmesa6-dev/})
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# usage: build PRESET FOLDER [CMAKE_OPTION...]. It prints to standard error, and only what matters.
build() {
  local log
  ! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja
  log=$(cmake -S "$root" --preset "$1" "${@:3}" 2>&1) || { echo "$log" >&2; return 1; }
  cmake --build "$root/$2" --parallel "$(nproc)" | { grep --line-buffered -v '^ninja: no work to do' || true; } >&2
}

# A script that cannot get as far as its job exits with 2, as fogcheck does.
build_tool() {
  trap 'exit 2' ERR
  set -E
  install_packages "${build_packages[@]}" "$@"
  build default build -DBUILD_TESTING=OFF
  trap - ERR
}
