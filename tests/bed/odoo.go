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

// Odoo 14 sets the time zone before anything imports time.
const odoo14Bin = `#!/usr/bin/env python3
__import__("os").environ["TZ"] = "UTC"
import odoo

odoo.cli.main()
`

// aptConfig keeps apt's state in one folder, so the system never learns of another Debian release.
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

// debianOdoo is an Odoo package of a Debian release.
type debianOdoo struct{ release, spec, launcher string }

func (d debianOdoo) recipe(part bed.Part) recipe { return recipe{part, d.spec + d.launcher, d.install} }

// install unpacks the package into the shape of a checkout.
func (d debianOdoo) install(ctx context.Context, folder string) error {
	work := filepath.Join(folder, "download")
	defer os.RemoveAll(work)
	if err := d.download(ctx, work); err != nil {
		return fmt.Errorf("%w\nto use a checkout of your own, set %s, or for Odoo 14 %s", err, bed.OdooVariable, bed.Odoo14Variable)
	}
	archives, _ := filepath.Glob(filepath.Join(work, "*.deb"))
	if len(archives) != 1 {
		return fmt.Errorf("apt left %d packages in %s, not one", len(archives), work)
	}
	if err := run(ctx, work, "dpkg-deb", "--extract", archives[0], "root"); err != nil {
		return err
	}
	fmt.Printf("bed: unpacked %s\n", filepath.Base(archives[0]))
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "debian-package"), []byte(filepath.Base(archives[0])+"\n"), 0o644),
		os.Rename(filepath.Join(work, "root/usr/lib/python3/dist-packages/odoo"), filepath.Join(folder, "odoo")),
		os.WriteFile(filepath.Join(folder, "odoo-bin"), []byte(d.launcher), 0o755),
	)
}

func (d debianOdoo) download(ctx context.Context, work string) error {
	mirror, err := debianMirror(ctx)
	if err != nil {
		return err
	}
	source := fmt.Sprintf("deb [signed-by=%s] %s %s main\n", d.keyrings(), mirror, d.release)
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
	return run(ctx, work, "apt-get", "-c", "apt.conf", "download", d.spec)
}

// keyrings adds, for an old release, the file to which Debian moves retired keys.
func (d debianOdoo) keyrings() string {
	const current, removed = "/usr/share/keyrings/debian-archive-keyring.gpg", "/usr/share/keyrings/debian-archive-removed-keys.gpg"
	if _, err := os.Stat(removed); err != nil || d.release == "sid" {
		return current
	}
	return current + "," + removed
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
