package managed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/runtime/atomicfile"
)

// maxChosenSize is the limit on an archive whose size is not pinned.
const maxChosenSize = 64 << 20

var (
	versionForm = lazyregexp.Compile(`^\d+\.(\d+)\.\d+$`)
	hashForm    = lazyregexp.Compile(`^[0-9a-f]{64}$`)
	processors  = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}
)

// Channel is stable or beta: OdooLS gives its prereleases an odd second number.
func Channel(version string) string {
	if match := versionForm.FindStringSubmatch(version); match != nil {
		if minor, _ := strconv.Atoi(match[1]); minor%2 == 0 {
			return "stable"
		}
	}
	return "beta"
}

// Chosen is a release of OdooLS for this machine whose archive the user vouches for with a hash. Typeshed and TypeScript
// stay the pinned ones.
func Chosen(version, sha256 string) (pins Pins, err error) {
	sha256 = strings.ToLower(strings.TrimPrefix(strings.TrimSpace(sha256), "sha256:"))
	address, err := releaseAddress(version, runtime.GOOS, runtime.GOARCH)
	switch {
	case err != nil:
		return pins, err
	case sha256 == "":
		return pins, fmt.Errorf("only version %s, for Linux on x64, has a pinned hash; for %s, give the SHA-256 that its release page shows with --sha256", Version, Asset{URL: address}.name())
	case !hashForm.MatchString(sha256):
		return pins, errors.New("--sha256 takes 64 hexadecimal digits")
	}
	return Pins{OdooLS: Asset{URL: address, SHA256: sha256}, Typeshed: Pinned.Typeshed, TypeScript: Pinned.TypeScript, chosenVersion: version}, nil
}

func releaseAddress(version, system, processor string) (string, error) {
	if !versionForm.MatchString(version) {
		return "", fmt.Errorf("%q is not a version such as %s", version, Version)
	} else if system != "linux" && system != "darwin" || processors[processor] == "" {
		return "", errors.New("a runtime can be installed on Linux and macOS, on x64 and arm64; elsewhere, get OdooLS yourself and name it with --odools or ODUIT_LS_ODOOLS")
	}
	return fmt.Sprintf("https://github.com/odoo/odoo-ls/releases/download/%s/odoo-%s-%s-%[1]s.tar.gz", version, system, processors[processor]), nil
}

// IsPinned reports whether a version needs no hash from the user on this machine.
func IsPinned(version string) bool {
	return version == Version && runtime.GOOS == "linux" && runtime.GOARCH == "amd64"
}

// inUseFile holds the version that was installed last, if that is not the pinned one.
func inUseFile() string { return filepath.Join(dataFolder(), "oduit-ls", "runtime-in-use") }

// Use makes a version the one that DefaultDir gives.
func Use(version string) error {
	if version != Version {
		return atomicfile.Write(inUseFile(), []byte(version+"\n"))
	} else if err := os.Remove(inUseFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func versionInUse() string {
	written, _ := os.ReadFile(inUseFile())
	if version := strings.TrimSpace(string(written)); versionForm.MatchString(version) {
		return version
	}
	return Version
}
