package bed

import (
	"os"
	"os/exec"
	"syscall"
)

// account is the user that PostgreSQL runs as.
type account struct{ credential *syscall.Credential }

// serverAccount hands the folder to nobody when we are root, whom PostgreSQL refuses.
func serverAccount(folder string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	const nobody = 65534
	return account{&syscall.Credential{Uid: nobody, Gid: nobody}}, os.Chown(folder, nobody, nobody)
}

// apply also ends the server with a test process that was killed or timed out.
func (a account) apply(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential, Pdeathsig: syscall.SIGQUIT}
}
