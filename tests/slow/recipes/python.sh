# Some seventy modules that find their symbols in one executable.
DEBIAN_SOURCE=python3.11
PACKAGES=(autoconf autoconf-archive automake libffi-dev libexpat1-dev pkg-config)
PRODUCTS=(python Programs/_testembed)

configure() {
  cp -r "$SOURCE"/. .
  autoconf # Debian patches only its input.
  ./configure --without-ensurepip --with-system-expat OPT='-O0 -w'
}

build() { make -s; }

# The tests of loading and embedding, and of modules that are written in C. None uses the network.
list_tests() {
  printf 'test_%s\n' capi ctypes embed import importlib array binascii bisect cmath csv fcntl heapq \
    json math mmap multibytecodec pyexpat struct thread xml_etree_c xxlimited zlib
}

run_test() { ./python -m test "$1"; }
