//go:build !linux

package bed

import "os/exec"

// account is the user that PostgreSQL runs as: outside Linux, always the current one.
type account struct{}

func serverAccount(string) (account, error) { return account{}, nil }

func (account) apply(*exec.Cmd) {}
