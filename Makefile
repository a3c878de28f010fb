# Every target installs the Debian packages that it lacks.
LIBRARIES := libarchive-dev libcurl4-openssl-dev libisal-dev libmicrohttpd-dev libpcre2-dev libsodium-dev \
	libsqlite3-dev libturbojpeg0-dev libxml2-dev nettle-dev pkg-config
# The stock programs that the tests compare Satchel with, and the file systems that they mount.
TEST_TOOLS := age openssh-client python3-venv sqlite3 libimage-exiftool-perl libjpeg-turbo-progs python3-pil \
	exfat-fuse exfatprogs fusefat dosfstools chromium chromium-driver curl openssl socat \
	dpkg-dev fish git groff-base zsh shellcheck eslint node-typescript

STRICT := -Xswiftc -warnings-as-errors
SATCHEL := .build/release/satchel
PYTHON := .build/python/installed
SECONDS ?= 300
PREFIX ?= /usr/local
SWIFT_FILES := Package.swift Sources Tests Tools samples/Embedding/Package.swift samples/Embedding/Sources

.PHONY: build demo install deb test lint api-check format soak fuzz bench clean libraries test-tools

build: $(SATCHEL)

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

test: lint $(PYTHON)
	swift build --build-tests $(STRICT)
	swift test --skip-build
	Tools/check-embedding.sh

lint: test-tools
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)
	swift format lint --strict --recursive --parallel Sources \
		--configuration '{"rules": {"AllPublicDeclarationsHaveDocumentation": true}}'
	shellcheck --external-sources .ci/run Tools/*.sh Tools/Bench/*.sh
	NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs /usr/bin/eslint --format unix --no-eslintrc --config Tools/eslint.json Sources/SatchelWeb/Assets/app.js
	/usr/bin/tsc --noEmit --allowJs --checkJs --strict --target es2020 Sources/SatchelWeb/Assets/app.js

# Fails if the public API breaks that of BASE: by default, the commit that set the present version.
BASE ?= $(shell git log -1 --format=%H -G'static let current' -- Sources/SatchelCore/Organisation/AppVersion.swift)
api-check: libraries
	@Tools/need-packages.sh git jq
	SWIFT_API_DIGESTER=$(CURDIR)/Tools/public-api-digester.sh \
		swift package --scratch-path .build/api diagnose-api-breaking-changes $(BASE)

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

# Runs the simulation on new seeds for SECONDS. SEED=n repeats one.
soak: test-tools
	swift build --build-tests $(STRICT)
	SOAK_SECONDS=$(SECONDS) SOAK_SEED=$(SEED) swift test --skip-build --filter SimulationTests/soak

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
bench: build
	@Tools/need-packages.sh age curl nncp openssh-client openssl time libjpeg-turbo-progs
	swift build -c release --static-swift-stdlib --product satchel-bench
	Tools/Bench/bench.sh $(ONLY)

clean:
	rm -rf .build

$(PYTHON): Tools/requirements.txt | test-tools
	/usr/bin/python3 -m venv .build/python
	.build/python/bin/pip install --quiet --requirement $<
	touch $@

libraries:
	@Tools/need-packages.sh $(LIBRARIES)

test-tools:
	@Tools/need-packages.sh $(LIBRARIES) $(TEST_TOOLS)
