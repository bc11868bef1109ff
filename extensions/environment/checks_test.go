package environment

import (
	"testing"

	"oduit-ls/odoo/project"
)

func TestOnlyPythonMustBeExecutable(t *testing.T) {
	for key, want := range map[string]Status{project.KeyOdooBin: StatusOK, project.KeyPython: StatusError} {
		if got := checkBinary(key, Binary{Exists: true}, StatusError); got.Status != want {
			t.Errorf("%s: %+v", key, got)
		}
	}
}
