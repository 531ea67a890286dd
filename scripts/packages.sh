# shellcheck shell=bash
# Sourced by the other scripts: goes on only once cargo and the system packages are there.

# For each need: its Debian packages, then Fedora's, then Arch's.
declare -r BUILD='build-essential pkg-config libasound2-dev libudev-dev;gcc gcc-c++ pkgconf alsa-lib-devel systemd-devel;base-devel alsa-lib systemd-libs'
declare -r DRAW='libvulkan1 mesa-vulkan-drivers;vulkan-loader mesa-vulkan-drivers;vulkan-icd-loader vulkan-swrast'
declare -r WINDOW='libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0;libX11 libX11-xcb libXcursor libXi libxkbcommon-x11 libwayland-client;libx11 libxcursor libxi libxkbcommon-x11 wayland'
declare -r WINDOW_TESTS='xvfb xdotool;xorg-x11-server-Xvfb xdotool;xorg-server-xvfb xdotool'
declare -r BROWSER='chromium;chromium;chromium'
declare -r WINDOWS='gcc-mingw-w64-x86-64-posix wine wine64;mingw64-gcc wine;mingw-w64-gcc wine'
declare -r ARM='gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user;gcc-aarch64-linux-gnu qemu-user;aarch64-linux-gnu-gcc qemu-user'
declare -r NAMESPACES='iproute2 util-linux;iproute util-linux;iproute2 util-linux'
declare -r VALIDATION='vulkan-validationlayers;vulkan-validation-layers;vulkan-validation-layers'
declare -r BEVY='libwayland-dev libxkbcommon-dev;wayland-devel libxkbcommon-devel;wayland libxkbcommon'

# Prints the packages of these needs for one system: 1 is Debian, 2 Fedora, 3 Arch.
packages_for() {
  local -ri system=$1
  shift
  printf '%s\n' "$@" | cut -d';' -f"$system" | paste -sd' ' -
}

# Installs what Debian or Ubuntu lacks of these needs. On another Linux it names the packages;
# Windows and macOS need none.
need() {
  if ! command -v cargo >/dev/null; then
    echo "error: cargo is missing. Install Rust 1.95 or later with rustup." >&2
    exit 1
  fi
  [[ $(uname) == Linux ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "If this fails, install on Fedora: $(packages_for 2 "$@")" >&2
    echo "                       on Arch: $(packages_for 3 "$@")" >&2
    return 0
  fi

  local -a missing=() root=()
  local package
  for package in $(packages_for 1 "$@"); do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing the system packages that are missing: ${missing[*]}" >&2
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq >&2 || true
  if ! "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    echo "error: they could not be installed. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
}
