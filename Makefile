# Every target installs the Debian packages that it lacks.
LIBRARIES := libarchive-dev libcurl4-openssl-dev libisal-dev libmicrohttpd-dev libpcre2-dev libpq-dev libqrencode-dev \
	libreadstat-dev libsodium-dev libsqlite3-dev libssl-dev libturbojpeg0-dev libxml2-dev nettle-dev zlib1g-dev pkg-config libjs-leaflet
# The stock programs that the tests compare Satchel with, and the file systems that they mount.
TEST_TOOLS := age openssh-client python3-venv sqlite3 libimage-exiftool-perl libjpeg-turbo-progs python3-pil \
	exfat-fuse exfatprogs fusefat dosfstools user-mode-linux kmod dmsetup mtools strace zip \
	chromium chromium-driver curl openssl socat zbar-tools default-jdk-headless \
	dpkg-dev fish git jq groff-base zsh shellcheck eslint node-typescript \
	gettext patchelf desktop-file-utils xdg-utils udisks2 dbus-daemon e2fsprogs postgresql gdal-bin \
	libreoffice-calc-nogui

STRICT := -Xswiftc -warnings-as-errors
OPTIMISED := -c release --scratch-path .build/soak -Xswiftc -enable-testing $(STRICT)
SATCHEL := .build/release/satchel
PYTHON := .build/python/installed
PYXFORM := .build/pyxform/installed
SEAWEEDFS := .build/seaweedfs/bin/weed
SCRIPTS := Sources/Libraries/Forms/convert.py Tools/messages.py Tools/manual.py $(wildcard Tools/Bench/Real/*.py)
MERGE := --quiet --no-wrap
SECONDS ?= 300
PREFIX ?= /usr/local
SWIFT_FILES := Package.swift Sources Tests Tools samples/Embedding/Package.swift samples/Embedding/Sources

.PHONY: build demo install deb kit kit-check messages manual api-docs test unit-test lint format soak fuzz bench clean libraries test-tools

build: $(SATCHEL) $(PYXFORM)

# A real file, so that `sudo make install` does not build again as root.
$(SATCHEL): Package.swift $(shell find Sources samples -name .build -prune -o -print) | libraries
	swift build -c release --static-swift-stdlib --product satchel
	@touch $@

demo: build
	$(SATCHEL) demo

install: build
	Tools/install.sh $(SATCHEL) "$(PREFIX)" "$(DESTDIR)"

deb: build
	@Tools/need-packages.sh dpkg-dev
	Tools/package-deb.sh $(SATCHEL) .build

ifeq ($(ARCH),arm64)
# On a system other than Debian 13 it needs root.
kit: $(PYXFORM)
	Tools/on-debian13.sh Tools/Kit/cross.sh $(filter-out pkg-config,$(LIBRARIES))

kit-check: kit build
	@Tools/need-packages.sh qemu-user
	Tools/Kit/check-arm64.sh "$$(ls -t .build/satchel-*-arm64.kit.tar.gz | head -n 1)" $(SATCHEL)
else
kit: build
	@Tools/need-packages.sh patchelf
	Tools/Kit/package.sh $(SATCHEL) .build

# Installs the kit in a bare Debian 12 and 13, with no network. It needs root.
kit-check: kit
	@Tools/need-packages.sh debootstrap
	Tools/Kit/check.sh "$$(ls -t .build/satchel-*.kit.tar.gz | head -n 1)"
endif

# Gathers the screens' messages, and brings each translation's file into line with them.
messages:
	@Tools/need-packages.sh gettext python3
	/usr/bin/python3 Tools/messages.py
	for file in Languages/*.po; do msgmerge $(MERGE) --update --backup none $$file Languages/satchel.pot; done

# Runs the manual's commands, and writes what they print into its pages.
manual: build
	@Tools/need-packages.sh curl jq
	/usr/bin/python3 Tools/manual.py --update $(SATCHEL)

# Optimised, since the simulation and the real forms are slow without.
test: lint $(PYXFORM) $(SEAWEEDFS)
	swift build --build-tests $(OPTIMISED)
	Tools/run-tests.sh
	Tools/build-api-docs.sh .build/soak/release/Modules
	Tools/check-embedding.sh

# The libraries' reference and guides, with DocC.
api-docs: libraries
	@Tools/need-packages.sh jq
	swift build --product satchel
	Tools/build-api-docs.sh .build/debug/Modules

# The tests that need no store, server or browser.
unit-test: libraries
	@Tools/need-packages.sh age openssh-client
	swift build --build-tests $(STRICT)
	swift test --skip-build --filter '^UnitTests\.'

lint: test-tools $(PYTHON)
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	swift format lint --strict --recursive --parallel Sources \
		--configuration '{"rules": {"AllPublicDeclarationsHaveDocumentation": true}}'
	shellcheck --external-sources .ci/run Tools/*.sh Tools/*/*.sh Sources/*/*/*/*.sh
	NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs /usr/bin/eslint --format unix --no-eslintrc --config Tools/eslint.json Sources/Program/Web/Assets/*.js
	/usr/bin/tsc --noEmit --allowJs --checkJs --strict --target es2020 Sources/Program/Web/Assets/app.js
	.build/python/bin/ruff check --quiet --no-cache --line-length 100 $(SCRIPTS) Tests/Readers
	.build/python/bin/mypy --strict --ignore-missing-imports --no-error-summary --cache-dir .build/mypy $(SCRIPTS)
	javac -Xlint:all -Werror -d .build/java -cp "$$(find .build/python -name ODK_Validate.jar)" Tools/Bench/Real/*.java

format: libraries
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

# Runs the simulation on all cores, on new seeds for SECONDS or until SEEDS are done.
# SEED=n repeats one, or with SEEDS starts there.
soak: libraries
	swift build --build-tests $(OPTIMISED)
	SOAK_SECONDS=$(SECONDS) SOAK_SEED=$(SEED) SOAK_SEEDS=$(SEEDS) \
		swift test --skip-build $(OPTIMISED) --filter SimulationTests/soak

# Fuzzes each parser for SECONDS, or only those in TARGETS. Findings go into .build/fuzz.
FUZZER := .build/fuzz/release/satchel-fuzz
fuzz: libraries
	swift build -c release --scratch-path .build/fuzz --product satchel-fuzz \
		-Xswiftc -sanitize=fuzzer,address -Xswiftc -DFUZZING -Xswiftc -use-ld=lld
	for target in $(or $(TARGETS),$$($(FUZZER))); do \
		ASAN_OPTIONS=detect_leaks=0 $(FUZZER) $$target .build/fuzz/corpus/$$target \
			-max_total_time=$(SECONDS) -timeout=10 -artifact_prefix=.build/fuzz/$$target- || exit 1; \
	done

# Measures the release build beside its peers. ONLY names parts; see docs/performance.md.
bench: build $(SEAWEEDFS) $(PYTHON)
	@Tools/need-packages.sh age bindfs curl jq nncp openssh-client openssl time libjpeg-turbo-progs \
		chromium chromium-driver default-jdk-headless sqlite3 postgresql rclone strace
	swift build -c release --static-swift-stdlib --product satchel-bench
	Tools/Bench/bench.sh $(ONLY)

clean:
	rm -rf .build

# Without its validator, which needs Java. Each package's licence is in its .dist-info folder.
$(PYXFORM): Tools/pyxform-requirements.txt
	@Tools/need-packages.sh python3 python3-pip
	rm -rf $(@D)
	/usr/bin/python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
		--no-deps --only-binary :all: --require-hashes --target $(@D) --requirement $<
	rm -r $(@D)/bin $(@D)/pyxform/validators/odk_validate/bin/*.jar
	touch $@

# The S3 server that the tests start. Debian has none. Without micromamba those tests are skipped.
$(SEAWEEDFS):
	@if command -v micromamba >/dev/null; then \
		micromamba create --quiet --yes --prefix $(CURDIR)/.build/seaweedfs --channel conda-forge seaweedfs=4.18; \
	else echo "There is no micromamba, so there is no S3 server to test against."; fi

$(PYTHON): Tools/requirements.txt | test-tools
	/usr/bin/python3 -m venv .build/python
	.build/python/bin/pip install --quiet --requirement $<
	touch $@

libraries:
	@Tools/need-swift.sh
	@Tools/need-packages.sh $(LIBRARIES)

test-tools: libraries
	@Tools/need-packages.sh $(TEST_TOOLS)
