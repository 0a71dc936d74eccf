# Builds Linux, U-Boot and BusyBox, which share a build system, with a given linker. The objects are
# compiled once and kept; every build repeats all the links. JOBS limits the compilers run at once.

kbuild_top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# kbuild_start SOURCE_DIR OBJECT_DIR LINKER MAKE_ARGUMENT...: sets objects, and what kbuild runs.
# The linker is reached through OBJECT_DIR/ld, because a new name would make everything stale.
# OBJECT_DIR/links gets a line with the arguments of each link.
kbuild_start() {
  objects=$2
  kbuild_command=(make -s -C "$1" O="$objects" LD="$objects/ld" -j"${JOBS:-$(nproc)}" "${@:4}")
  mkdir -p "$objects"
  cat >"$objects/ld" <<SCRIPT
#!/bin/sh
echo "\$*" >>${objects@Q}/links
exec ${3@Q} "\$@"
SCRIPT
  chmod +x "$objects/ld"
  : >"$objects/links"
  # Without its record of a command, make runs that command again.
  { grep -rlZF --include='.*.cmd' "$objects/ld " "$objects" || true; } | xargs -0r rm
}

# kbuild TARGET...
kbuild() { "${kbuild_command[@]}" "$@"; }

# kbuild_configure BASE FILE...: a base, which is a file or a target of make, with those files' settings.
kbuild_configure() {
  cat "${@:2}" | cmp -s - "$objects/settings" && return
  if [[ -f $1 ]]; then cp "$1" "$objects/.config"; else kbuild "$1" >/dev/null; fi
  # Drop the lines that are overridden: versions of Kconfig disagree on whether the last one wins.
  grep -ohE 'CONFIG_\w+' "${@:2}" | grep -vwFf - "$objects/.config" | cat - "${@:2}" >"$objects/merged"
  mv "$objects/merged" "$objects/.config"
  # BusyBox's old Kconfig can only ask, which suits a base that leaves no choice open.
  { kbuild olddefconfig || kbuild oldconfig < <(yes ''); } &>"$objects/configure.log"
  cat "${@:2}" >"$objects/settings"
}

# linux_start ARCH SOURCE_DIR OBJECT_DIR LINKER: fetches and configures a small kernel for kbuild.
linux_start() {
  local packages=(bc bison flex libelf-dev xz-utils) tools=()
  if [[ $1 == arm64 ]]; then
    # The kernel packs its relocations only if nm and objcopy know Android's section type for them.
    packages+=(gcc-aarch64-linux-gnu llvm-22)
    tools=(CROSS_COMPILE=aarch64-linux-gnu- NM=llvm-nm-22 OBJCOPY=llvm-objcopy-22)
  fi
  "$kbuild_top/third_party/install-packages" "${packages[@]}"
  "$kbuild_top/third_party/fetch-source" linux "$2"
  kbuild_start "${@:2}" ARCH="$1" "${tools[@]}"
  kbuild_configure tinyconfig "$kbuild_top"/tests/slow/linux/{common,"$1"}.config
}

# linux_initramfs TRIPLE: OBJECT_DIR/initramfs, with the modules and an init for that triple.
linux_initramfs() {
  local module
  "$1-gcc" -B"$objects/" -O1 -static -o "$objects/test-init" "$kbuild_top/tests/slow/linux/init.c" \
    "$objects/source/tools/testing/selftests/vDSO/parse_vdso.c"
  {
    echo "file /init $objects/test-init 755 0 0"
    for module in "$objects"/lib/*.ko; do echo "file /${module##*/} $module 644 0 0"; done
  } | "$objects/usr/gen_init_cpio" - >"$objects/initramfs"
}
