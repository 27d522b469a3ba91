# Each target installs what it needs and then calls CMake. CMAKE_FLAGS adds to CMake's arguments.
.PHONY: all demo drop-in test test-ports test-compilers package windows wheel prove pages sanitize figures gpu-times speed fuzz soak lint format clean
.NOTPARALLEL:

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SOURCES = $(shell find bench drop-in examples fuzz include src tests tools -name '*.cpp' -o -name '*.h' | sort)

export CMAKE_GENERATOR ?= Ninja
# The path reaches the script through the environment, so neither make nor the shell interprets it.
override SHADER := $(value SHADER)
export SHADER
override SHADERS := $(value SHADERS)
export SHADERS
LEVEL ?= -O

# The Khronos files are looked up afresh, since set-up may have just installed newer ones.
configure = cmake -S . --log-level=WARNING -U 'SATURA_SPIRV_*' -U SATURA_GLSLANG -U SPIRV-Tools_DIR \
  -DSATURA_KHRONOS_DIR="$$PWD/.deps/khronos" $(CMAKE_FLAGS)
build_tools = $(configure) -B build && cmake --build build -j $(JOBS) --target satura_products
python_tools = export PATH="$$PWD/.deps/python/bin:$$PATH";

all:
	@scripts/setup build
	@$(build_tools)

demo:
	@scripts/setup demo
	@$(build_tools)
	@scripts/demo "$$SHADER"

drop-in:
	@scripts/setup build
	@$(configure) -B build -DSATURA_BUILD_DROP_IN=ON
	@cmake --build build -j $(JOBS) --target drop-in

# Debian 12's SPIRV-Tools is too old for the drop-in.
if_recent_tools = -DSATURA_BUILD_DROP_IN=$$([ -d .deps/khronos ] && echo ON || echo OFF)
test:
	@scripts/setup test
	@$(configure) -B build -DSATURA_BUILD_TESTS=ON -DSATURA_BUILD_SHARED=ON $(if_recent_tools)
	@cmake --build build -j $(JOBS)
	@ctest --test-dir build -j $(JOBS) --output-on-failure --no-tests=error

# PORTS chooses among the scripts of tests/ports.
test-ports:
	@scripts/setup ports
	@$(build_tools)
	@JOBS=$(JOBS) tests/ports/run $(PORTS)

# What CI has time for.
test-compilers:
	@scripts/setup compilers
	@$(build_tools)
	@JOBS=$(JOBS) tests/ports/run syntax

package:
	@scripts/setup package
	@$(configure) -B build-package -DSATURA_BUILD_SHARED=ON
	@cmake --build build-package -j $(JOBS) --target package

windows:
	@scripts/setup windows
	@$(configure) -B build-windows -DCMAKE_TOOLCHAIN_FILE=cmake/mingw.cmake -DSATURA_BUILD_SHARED=ON
	@cmake --build build-windows -j $(JOBS) --target package

wheel:
	@scripts/setup wheel
	@$(python_tools) CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
	  python3 -m build --wheel $$([ ! -d .deps/python ] || echo --no-isolation) --outdir build-wheel -Cbuild-dir=build-wheel \
	  -Ccmake.define.SATURA_KHRONOS_DIR="$$PWD/.deps/khronos"

prove: all
	@build/satura prove

pages:
	@scripts/setup pages
	@$(build_tools)
	@tests/pages/run

figures:
	@scripts/setup figures
	@$(configure) -B build -DSATURA_BUILD_TESTS=ON
	@cmake --build build -j $(JOBS) --target satura-opt isa-stats module-stats
	@bench/figures/run "$$SHADERS" $(LEVEL)

# GPU_FLAGS are those of build/bench/figures/gpu-times.
gpu-times:
	@scripts/setup test
	@$(configure) -B build -DSATURA_BUILD_TESTS=ON
	@cmake --build build -j $(JOBS) --target satura gpu-times
	@build/satura batch "$$SHADERS" -o build/optimized $(LEVEL)
	@build/bench/figures/gpu-times "$$SHADERS" build/optimized $(GPU_FLAGS)

speed:
	@scripts/setup speed
	@$(configure) -B build -DSATURA_BUILD_BENCHMARKS=ON
	@cmake --build build -j $(JOBS) --target stages in_process
	@build/bench/speed/stages "$$SHADERS"
	@build/bench/speed/in_process "$$SHADERS"

# The prover and lavapipe spend their time in libraries that no sanitizer sees. The few tests with threads are
# quicker to run without optimization than to build with it.
sanitized = $(configure) -DCMAKE_CXX_COMPILER=clang++ -DSATURA_BUILD_TESTS=ON -DSATURA_BUILD_PROVER=OFF
sanitize:
	@scripts/setup clang
	@$(sanitized) -B build-asan -DSATURA_SANITIZE=address,undefined
	@cmake --build build-asan -j $(JOBS)
	@ctest --test-dir build-asan -j $(JOBS) --output-on-failure --no-tests=error --exclude-regex device
	@$(sanitized) -B build-tsan -DSATURA_SANITIZE=thread -DCMAKE_BUILD_TYPE=None
	@cmake --build build-tsan -j $(JOBS) --target api_test tools_test
	@build-tsan/tests/api_test --gtest_brief=1 --gtest_filter='*Threads*'
	@build-tsan/tests/tools_test --gtest_brief=1 --gtest_filter='*Threads*'

# Only the random programs may see the newer lavapipe, which brings a C++ library of its own.
lavapipe = $$PWD/.deps/lavapipe
soak:
	@scripts/setup soak
	@$(configure) -B build -DSATURA_BUILD_TESTS=ON
	@cmake --build build -j $(JOBS) --target device_test
	@[ ! -d "$(lavapipe)" ] || export LD_LIBRARY_PATH="$(lavapipe)/lib" VK_ICD_FILENAMES="$(lavapipe)/share/vulkan/icd.d"; \
	  SATURA_SOAK=1 build/tests/device_test --gtest_filter='Random*'
	@$(configure) -B build-soak -DSATURA_BUILD_TESTS=ON -DSATURA_SANITIZE=address,undefined
	@cmake --build build-soak -j $(JOBS)
	@SATURA_SOAK=1 ctest --test-dir build-soak -j $(JOBS) --output-on-failure --no-tests=error --exclude-regex device

# Each parser is fuzzed for SECONDS.
SECONDS ?= 3600
fuzz:
	@scripts/setup clang
	@$(configure) -B build -DSATURA_BUILD_TESTS=ON
	@cmake --build build -j $(JOBS) --target satura random_test
	@$(configure) -B build-fuzz -DCMAKE_CXX_COMPILER=clang++ -DSATURA_BUILD_FUZZERS=ON -DSATURA_BUILD_PROVER=OFF \
	  -DSATURA_SANITIZE=address,undefined
	@cmake --build build-fuzz -j $(JOBS) --target fuzz_spirv fuzz_rules fuzz_text
	@scripts/fuzz $(SECONDS)

# clang-tidy needs the generated tables, and cannot read GCC's precompiled headers.
lint:
	@scripts/setup lint
	@clang-format --dry-run --Werror $(SOURCES)
	@$(python_tools) ruff format --check -q && ruff check -q && mypy
	@$(configure) -B build-lint -DSATURA_BUILD_TESTS=ON -DSATURA_BUILD_BENCHMARKS=ON -DSATURA_BUILD_DROP_IN=ON \
	  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	@cmake --build build-lint -j $(JOBS) --target satura_tables
	@printf '%s\n' $(filter %.cpp,$(SOURCES)) | PATH="$$PWD/.deps/tidy/bin:$$PATH" xargs -P $(JOBS) -n 1 clang-tidy -p build-lint --quiet

format:
	@scripts/setup lint
	@clang-format -i $(SOURCES)
	@$(python_tools) ruff format -q

clean:
	rm -rf build build-*
