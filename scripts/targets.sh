# shellcheck shell=bash disable=SC2034
# Sourced by the scripts that build for another platform, after packages.sh.

declare -r WEB_TARGET=wasm32-unknown-unknown
declare -r WINDOWS_TARGET=x86_64-pc-windows-gnu
declare -r ARM_TARGET=aarch64-unknown-linux-gnu

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
builds=${CARGO_TARGET_DIR:-$repo/target}
# What is fetched or built here in the place of a system's own tools.
tools=$builds/tools

# Prints the folder of the standard library's source, having fetched it if need be.
library_source() {
  local -r library=lib/rustlib/src/rust/library
  local -r version=$(rustc --version | cut -d' ' -f2)
  local root
  root=$(rustc --print sysroot)
  if [[ ! -d $root/$library ]] && ! rustup component add rust-src >/dev/null 2>&1; then
    root=$tools/rust-src-$version
    [[ -d $root/$library ]] ||
      micromamba create --quiet -y -p "$root" -c conda-forge --no-deps "rust-src=$version" >&2 || return
  fi
  echo "$root/$library"
}

# Builds the standard library for a target into a sysroot.
build_standard_library() {
  local -r target=$1 libraries=$2/lib/rustlib/$1/lib work=$tools/std-build
  local source part
  echo "rustup cannot add $target, so its standard library is built from source." >&2
  if ! source=$(library_source); then
    echo "error: that source cannot be had either. Run: rustup target add $target" >&2
    exit 1
  fi
  RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked -Cembed-bitcode=yes' \
    cargo rustc --quiet --locked --release --manifest-path "$source/std/Cargo.toml" --crate-type rlib \
    --features panic-unwind --target "$target" --target-dir "$work"
  mkdir -p "$libraries.new"
  cp "$work/$target"/release/deps/*.rlib "$libraries.new"
  if [[ $target == *-windows-gnu ]]; then
    for part in rsbegin rsend; do
      RUSTC_BOOTSTRAP=1 rustc --target "$target" --emit obj -o "$libraries.new/$part.o" "$source/rtstartup/$part.rs"
    done
  fi
  mv "$libraries.new" "$libraries"
}

# Goes on only once cargo can build for a target.
need_target() {
  local -r target=$1 sysroot=$tools/sysroot-$(rustc --version | cut -d' ' -f2)
  [[ ! -d $(rustc --print target-libdir --target "$target") ]] || return 0
  if [[ ! -d $sysroot/lib/rustlib/$target/lib ]]; then
    ! rustup target add "$target" >/dev/null 2>&1 || return 0
    build_standard_library "$target" "$sysroot"
  fi
  export "CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")_RUSTFLAGS=--sysroot=$sysroot"
}

# Sets KINEO to this checkout's `kineo` command, unless it is set.
need_kineo() {
  [[ -z ${KINEO:-} ]] || return 0
  cargo build --locked --manifest-path "$repo/Cargo.toml" --bin kineo
  export KINEO=$builds/debug/kineo
}

# Goes on only once the tests in a browser can run.
need_browser() {
  need "$BROWSER"
  if ! command -v npm >/dev/null; then
    echo "error: the tests in a browser need Node.js 20 or later, with npm." >&2
    exit 1
  fi
  [[ $repo/tools/browser/node_modules -nt $repo/tools/browser/package-lock.json ]] ||
    (cd "$repo/tools/browser" && npm ci --no-audit --no-fund >&2)
}

# Gives wine a prefix of this checkout's own, in which Rust's programs start.
need_wine() {
  # The overrides keep wine from offering to download Mono and Gecko.
  export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  local -r library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ ! -f $library ]] || return 0
  mkdir -p "$WINEPREFIX"
  DISPLAY='' wine wineboot --init >&2
  wineserver --wait
  [[ -f $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" "$repo/tools/wine/bcryptprimitives.c" -ladvapi32
}

# Unpacks Debian's ALSA and udev for ARM under $tools, which leaves the system's packages alone,
# and has cargo link with them.
need_arm_libraries() {
  local -r root=$tools/arm64
  local package
  export ARM_LIBRARIES=$root/usr/lib/aarch64-linux-gnu
  if [[ ! -d $root ]]; then
    local -ra apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64
      -o "Dir::State::Lists=$root.new/lists" -o "Dir::Cache=$root.new" -o APT::Sandbox::User="$(id -un)")
    rm -rf "$root.new" && mkdir -p "$root.new/lists/partial"
    "${apt[@]}" update
    (cd "$root.new" && "${apt[@]}" download '?and(?architecture(arm64),?name("^lib(asound2(t64|-dev)?|udev(1|-dev)|cap2)$"))')
    for package in "$root.new"/*.deb; do dpkg-deb --extract "$package" "$root.new"; done
    mv "$root.new" "$root"
  fi
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export PKG_CONFIG_SYSROOT_DIR_aarch64_unknown_linux_gnu=$root
  export PKG_CONFIG_LIBDIR_aarch64_unknown_linux_gnu=$ARM_LIBRARIES/pkgconfig
}
