package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"oduit-ls/tests/internal/bed"
)

const odooBin = `#!/usr/bin/env python3
from odoo.cli import main

main()
`

// aptConfig keeps apt's state in one folder, so the system never learns of Debian sid.
const aptConfig = `Dir::Etc::SourceList "%[1]s/sources.list";
Dir::Etc::SourceParts "%[1]s/none";
Dir::Etc::Preferences "%[1]s/status";
Dir::Etc::PreferencesParts "%[1]s/none";
Dir::State::Lists "%[1]s/lists";
Dir::State::Status "%[1]s/status";
Dir::Cache "%[1]s/cache";
APT::Default-Release "";
Acquire::Languages "none";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
`

// installOdoo unpacks Debian's package into the shape of a checkout.
func installOdoo(ctx context.Context, folder string) error {
	work := filepath.Join(folder, "download")
	defer os.RemoveAll(work)
	if err := downloadOdoo(ctx, work); err != nil {
		return fmt.Errorf("%w\nto use an Odoo checkout of your own, set %s", err, bed.OdooVariable)
	}
	archives, _ := filepath.Glob(filepath.Join(work, "*.deb"))
	if len(archives) != 1 {
		return fmt.Errorf("apt left %d packages in %s, not one", len(archives), work)
	}
	if err := run(ctx, work, "dpkg-deb", "--extract", archives[0], "root"); err != nil {
		return err
	}
	return errors.Join(
		os.Rename(filepath.Join(work, "root/usr/lib/python3/dist-packages/odoo"), filepath.Join(folder, "odoo")),
		os.WriteFile(filepath.Join(folder, "odoo-bin"), []byte(odooBin), 0o755),
	)
}

func downloadOdoo(ctx context.Context, work string) error {
	mirror, err := debianMirror(ctx)
	if err != nil {
		return err
	}
	source := "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] " + mirror + " sid main\n"
	if err := errors.Join(
		os.MkdirAll(filepath.Join(work, "lists", "partial"), 0o755),
		os.MkdirAll(filepath.Join(work, "cache", "archives", "partial"), 0o755),
		os.MkdirAll(filepath.Join(work, "none"), 0o755),
		os.WriteFile(filepath.Join(work, "status"), nil, 0o644),
		os.WriteFile(filepath.Join(work, "sources.list"), []byte(source), 0o600),
		os.WriteFile(filepath.Join(work, "apt.conf"), fmt.Appendf(nil, aptConfig, work), 0o644),
	); err != nil {
		return err
	}
	if err := run(ctx, work, "apt-get", "-c", "apt.conf", "--error-on=any", "update"); err != nil {
		return err
	}
	return run(ctx, work, "apt-get", "-c", "apt.conf", "download", odooPackage)
}

// debianMirror is the archive from which this machine takes its own Debian release.
func debianMirror(ctx context.Context) (string, error) {
	targets, err := exec.CommandContext(ctx, "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(COMPONENT)").Output()
	if err != nil {
		return "", fmt.Errorf("asking apt for its sources: %w", err)
	}
	for line := range strings.Lines(string(targets)) {
		if mirror, ok := strings.CutSuffix(strings.TrimSpace(line), "/debian/ main"); ok {
			return mirror + "/debian/", nil
		}
	}
	return "", errors.New("apt's sources name no Debian mirror")
}
