package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"oduit-ls/tests/internal/bed"
)

const (
	odooPackage        = "odoo-19=19.0.0+dfsg-1"
	postgresPackage    = "postgresql=16.14"
	neovimPackage      = "nvim=0.12.2"
	staticcheckPackage = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"
)

var (
	//go:embed pins/python.txt
	odooRequirements string
	//go:embed pins/oduit.txt
	oduitRequirements string
	//go:embed pins/linters.txt
	linterRequirements string
	//go:embed pins/package.json
	nodePackages string
	//go:embed pins/package-lock.json
	nodeLock string
)

// recipes leaves out what the contributor or the machine already provides.
func recipes() []recipe {
	var list []recipe
	if os.Getenv(bed.OdooVariable) == "" {
		list = append(list, recipe{bed.OdooPart, odooPackage + odooBin, installOdoo})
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
		recipe{bed.NodePart, nodePackages + nodeLock, installNodePackages},
		virtualenv(bed.OduitPart, oduitRequirements),
		virtualenv(bed.LintersPart, linterRequirements),
		// It reads the compiler's export data, so it is rebuilt for each Go release.
		recipe{bed.StaticcheckPart, staticcheckPackage + runtime.Version(), installStaticcheck},
	)
}

func virtualenv(part bed.Part, requirements string) recipe {
	return recipe{part, requirements, func(ctx context.Context, folder string) error {
		if err := run(ctx, "", "python3", "-m", "venv", folder); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, "requirements.txt"), []byte(requirements), 0o644); err != nil {
			return err
		}
		return run(ctx, folder, part.Path("bin", "python"), "-m", "pip", "install", "--no-deps", "--no-compile", "-r", "requirements.txt")
	}}
}

func condaForge(part bed.Part, spec string) recipe {
	return recipe{part, spec, func(ctx context.Context, folder string) error {
		return run(ctx, "", "micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge", spec)
	}}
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
