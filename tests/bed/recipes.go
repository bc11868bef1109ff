package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"oduit-ls/tests/internal/bed"
)

const (
	// Debian keeps only the current version of a package, so these two have no pin.
	odooPackage   = "odoo-19"
	odoo14Package = "odoo-14"

	python14Package    = "python=3.9.23"
	postgresPackage    = "postgresql=16.14"
	neovimPackage      = "nvim=0.12.2"
	codeServerPackage  = "code-server=4.114.0"
	luaPackage         = "lua-language-server=3.17.1"
	staticcheckPackage = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"
)

var (
	//go:embed pins/python.txt
	odooRequirements string
	//go:embed pins/python14.txt
	odoo14Requirements string
	//go:embed pins/oca14.txt
	oca14Addons string
	//go:embed pins/oca19.txt
	oca19Addons string
	//go:embed pins/oduit.txt
	oduitRequirements string
	//go:embed pins/linters.txt
	linterRequirements string
	//go:embed pins/package.json
	nodePackages string
	//go:embed pins/package-lock.json
	nodeLock string
)

// recipes leaves out what the contributor or the machine already provides. The slowest come first.
func recipes() []recipe {
	list := []recipe{
		// It reads the compiler's export data, so it is rebuilt for each Go release.
		{bed.StaticcheckPart, staticcheckPackage + runtime.Version(), installStaticcheck},
		addons(bed.OCA14Part, oca14Addons),
		addons(bed.OCA19Part, oca19Addons),
	}
	if _, err := exec.LookPath("apt-get"); err == nil && os.Getenv(bed.Odoo14Variable) == "" {
		list = append(list, debianOdoo{"bullseye", odoo14Package, odoo14Bin}.recipe(bed.Odoo14Part))
	}
	if os.Getenv(bed.Python14Variable) == "" {
		list = append(list, recipe{bed.Python14Part, python14Package + odoo14Requirements, installPython14})
	}
	if os.Getenv(bed.OdooVariable) == "" {
		list = append(list, debianOdoo{"sid", odooPackage, odooBin}.recipe(bed.OdooPart))
	}
	if os.Getenv(bed.PythonVariable) == "" {
		list = append(list, virtualenv(bed.PythonPart, odooRequirements))
	}
	if bed.SystemPostgres() == "" {
		list = append(list, condaForge(bed.PostgresPart, postgresPackage))
	}
	if bed.SystemNeovim() == "" {
		list = append(list, condaForge(bed.NeovimPart, neovimPackage))
	}
	return append(list,
		condaForge(bed.CodeServerPart, codeServerPackage),
		condaForge(bed.LuaPart, luaPackage),
		recipe{bed.NodePart, nodePackages + nodeLock, installNodePackages},
		virtualenv(bed.OduitPart, oduitRequirements),
		virtualenv(bed.LintersPart, linterRequirements),
	)
}

func virtualenv(part bed.Part, requirements string) recipe {
	return recipe{part, requirements, func(ctx context.Context, folder string) error {
		if err := run(ctx, "", "python3", "-m", "venv", folder); err != nil {
			return err
		}
		return pipInstall(ctx, folder, requirements)
	}}
}

// pipInstall uses the pip of the Python environment in folder.
func pipInstall(ctx context.Context, folder, requirements string, options ...string) error {
	if err := os.WriteFile(filepath.Join(folder, "requirements.txt"), []byte(requirements), 0o644); err != nil {
		return err
	}
	args := []string{"-m", "pip", "install", "--no-deps", "--no-compile", "-r", "requirements.txt"}
	return run(ctx, folder, filepath.Join(folder, "bin", "python"), append(args, options...)...)
}

// addons unpacks wheels of Odoo addons into one addons folder.
func addons(part bed.Part, requirements string) recipe {
	return recipe{part, requirements, func(ctx context.Context, folder string) error {
		work := filepath.Join(folder, "download")
		defer os.RemoveAll(work)
		if err := run(ctx, "", "python3", "-m", "venv", work); err != nil {
			return err
		}
		// Another Python than this one imports them.
		if err := pipInstall(ctx, work, requirements, "--target", "wheels", "--only-binary", ":all:", "--ignore-requires-python"); err != nil {
			return err
		}
		return os.Rename(filepath.Join(work, "wheels", "odoo", "addons"), filepath.Join(folder, "addons"))
	}}
}

func installPython14(ctx context.Context, folder string) error {
	if err := micromamba(ctx, folder, python14Package, "pip"); err != nil {
		return err
	}
	return pipInstall(ctx, folder, odoo14Requirements)
}

func condaForge(part bed.Part, spec string) recipe {
	return recipe{part, spec, func(ctx context.Context, folder string) error {
		return micromamba(ctx, folder, spec)
	}}
}

// condaCache is shared by all runs of micromamba.
var condaCache sync.Mutex

func micromamba(ctx context.Context, folder string, specs ...string) error {
	condaCache.Lock()
	defer condaCache.Unlock()
	args := []string{"create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge"}
	return run(ctx, "", "micromamba", append(args, specs...)...)
}

func installNodePackages(ctx context.Context, folder string) error {
	if err := errors.Join(
		os.Mkdir(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "package.json"), []byte(nodePackages), 0o644),
		os.WriteFile(filepath.Join(folder, "package-lock.json"), []byte(nodeLock), 0o644),
	); err != nil {
		return err
	}
	return run(ctx, folder, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
}

func installStaticcheck(ctx context.Context, folder string) error {
	command := exec.CommandContext(ctx, "go", "install", staticcheckPackage)
	command.Env = append(os.Environ(), "GOBIN="+filepath.Join(folder, "bin"))
	return finish(command)
}
