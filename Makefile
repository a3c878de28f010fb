# Every target installs the Debian packages that it lacks.
LIBRARIES := libarchive-dev libisal-dev libpcre2-dev libsodium-dev libsqlite3-dev \
	libturbojpeg0-dev nettle-dev
# The stock programs that the tests compare Satchel with, and the file systems that they mount.
TEST_TOOLS := age openssh-client python3 sqlite3 libimage-exiftool-perl libjpeg-turbo-progs python3-pil \
	exfat-fuse exfatprogs fusefat dosfstools shellcheck

STRICT := -Xswiftc -warnings-as-errors
SATCHEL := .build/release/satchel
SECONDS ?= 300

.PHONY: build demo test lint format soak clean libraries test-tools

build: libraries
	swift build -c release --product satchel

demo: build
	$(SATCHEL) demo

test: lint
	swift build --build-tests $(STRICT)
	swift test --skip-build

lint: test-tools
	swift format lint --strict --recursive --parallel Package.swift Sources Tests
	shellcheck .ci/run Tools/*.sh

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests

# Runs the simulation on new seeds for SECONDS. SEED=n repeats one.
soak: test-tools
	swift build --build-tests $(STRICT)
	SOAK_SECONDS=$(SECONDS) SOAK_SEED=$(SEED) swift test --skip-build --filter SimulationTests/soak

clean:
	rm -rf .build

libraries:
	@Tools/need-packages.sh $(LIBRARIES)

test-tools:
	@Tools/need-packages.sh $(LIBRARIES) $(TEST_TOOLS)
