// Command dist builds the archives of a release, with their checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"oduit-ls/runtime/buildinfo"
)

func main() {
	version := flag.String("version", "dev", "to stamp")
	vsix := flag.String("vsix", "", "the packaged extension, if it goes along")
	out := flag.String("out", "dist", "the folder")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "with commas")
	flag.Parse()
	if err := release(*version, *vsix, *out, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version, vsix, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	deliver := func(name string, content []byte, failed error) error {
		if failed != nil {
			return failed
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		return os.WriteFile(filepath.Join(out, name), content, 0o644)
	}
	for _, platform := range platforms {
		if err := deliver(archiveFor(version, platform)); err != nil {
			return err
		}
	}
	if vsix != "" {
		content, err := os.ReadFile(vsix)
		if err := deliver(buildinfo.Name+"_"+version+".vsix", content, err); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func goCommand(platform string, args ...string) ([]byte, error) {
	system, processor, _ := strings.Cut(platform, "/")
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	return command.Output()
}

func archiveFor(version, platform string) (name string, content []byte, err error) {
	stage, err := os.MkdirTemp("", "dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = buildinfo.Name + "_" + version + "_" + strings.Replace(platform, "/", "_", 1)
	if err := fill(filepath.Join(stage, name), version, platform); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if strings.HasPrefix(platform, "windows/") {
		archive := zip.NewWriter(&packed)
		err = errors.Join(archive.AddFS(os.DirFS(stage)), archive.Close())
		return name + ".zip", packed.Bytes(), err
	}
	err = writeTar(&packed, os.DirFS(stage))
	return name + ".tar.gz", packed.Bytes(), err
}

func writeTar(out io.Writer, files fs.FS) error {
	zipped := gzip.NewWriter(out)
	archive := tar.NewWriter(zipped)
	return errors.Join(archive.AddFS(files), archive.Close(), zipped.Close())
}

func fill(folder, version, platform string) error {
	stamp := "-s -w -X oduit-ls/runtime/buildinfo.Version=" + version
	if _, err := goCommand(platform, "build", "-trimpath", "-ldflags", stamp, "-o", folder+"/", "./cmd/oduit-ls"); err != nil {
		return err
	}
	notices, err := noticesFor(platform)
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "NOTICES"), notices, 0o644))
	for _, name := range []string{"LICENSE", "README.md"} {
		content, unread := os.ReadFile(name)
		err = errors.Join(err, unread, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
	for _, name := range []string{"docs", "editors/nvim"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(folder, name), os.DirFS(name)))
	}
	return err
}
