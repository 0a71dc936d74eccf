# Builds Android's BoringSSL as Soong would: the libraries with ThinLTO, the tests without.
# Takes SOURCE, the unpacked package, and LINKER_DIRECTORY, which holds an ld.lld.
include $(SOURCE)/debian/sources.mk
VPATH = $(SOURCE)

CC = clang-22
CXX = clang++-22
CPPFLAGS = -w -fPIC -ffunction-sections -fdata-sections -fno-strict-aliasing -DNDEBUG \
  -DBORINGSSL_ANDROID_SYSTEM -DBORINGSSL_IMPLEMENTATION -DBORINGSSL_SHARED_LIBRARY \
  -DOPENSSL_SMALL -I$(SOURCE)/src/include -I$(SOURCE)/src/crypto
CXXFLAGS = -std=gnu++17 -fno-exceptions
THINLTO = -O1 -flto=thin -fsplit-lto-unit

# Soong's flags for x86-64, but with the form of RELR that glibc reads.
LDFLAGS = -fuse-ld=lld -B$(LINKER_DIRECTORY) $(THINLTO) -pthread -Wl,-rpath,'$$ORIGIN' \
  -Wl,--icf=safe,--no-demangle,-z,noexecstack,-z,relro,-z,now,--build-id=md5,--fatal-warnings \
  -Wl,--no-undefined-version,--no-undefined,--gc-sections,--exclude-libs,libunwind.a \
  -Wl,--compress-debug-sections=zstd,-z,separate-loadable-segments,-z,max-page-size=16384 \
  -Wl,-z,pack-relative-relocs,--hash-style=gnu,-plugin-opt,-import-instr-limit=5 \
  -Wl,--thinlto-cache-dir=cache,--thinlto-cache-policy=cache_size=10%:cache_size_bytes=10g

objects = $(addsuffix .o,$(1))
crypto = $(call objects,$(crypto_sources) $(linux_x86_64_sources))
ssl = $(call objects,$(ssl_sources))
support = $(call objects,$(test_support_sources))
crypto_tests = $(call objects,$(crypto_test_sources))
ssl_tests = $(call objects,$(ssl_test_sources))

all: crypto_test ssl_test

$(crypto) $(ssl): private MODULE_FLAGS = $(THINLTO) -fvisibility=hidden
$(support): private MODULE_FLAGS = $(THINLTO)
$(filter %.cc.o,$(crypto_tests) $(ssl_tests)): private MODULE_FLAGS = -include-pch gtest.pch
$(crypto_tests) $(ssl_tests): gtest.pch

libcrypto.so: $(crypto)
	$(CC) -shared -Wl,-soname,$@,-Bsymbolic $(LDFLAGS) -o $@ $^
libssl.so: $(ssl) libcrypto.so
	$(CXX) -shared -Wl,-soname,$@ $(LDFLAGS) -o $@ $^
libtest_support.a: $(support)
	llvm-ar-22 rcs $@ $^
crypto_test: $(crypto_tests)
ssl_test: $(ssl_tests)
crypto_test ssl_test: libtest_support.a libssl.so libcrypto.so
	$(CXX) -pie -Wl,-z,nocopyreloc $(LDFLAGS) -o $@ $^ -lgtest

gtest.pch:
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) -fpch-instantiate-templates -x c++-header -o $@ \
	  /usr/include/gtest/gtest.h

%.c.o: %.c
	mkdir -p $(@D) && $(CC) $(CPPFLAGS) -std=gnu11 $(MODULE_FLAGS) -c -o $@ $<
%.S.o: %.S
	mkdir -p $(@D) && $(CC) $(CPPFLAGS) -Wa,--noexecstack -c -o $@ $<
%.cc.o: %.cc
	mkdir -p $(@D) && $(CXX) $(CPPFLAGS) $(CXXFLAGS) $(MODULE_FLAGS) -c -o $@ $<
