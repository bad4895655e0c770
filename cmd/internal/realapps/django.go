package realapps

import (
	_ "embed"
	"errors"
	"os/exec"
)

// Django is the admin of a small shop with customers, parts and orders. Sign in at /admin/.
var Django = Kind{Name: "django", install: installDjango, server: serveDjango, health: "/admin/login/"}

//go:embed testdata/shop.py
var djangoShop string

func (a *App) django(args ...string) (*exec.Cmd, error) {
	// The first Python on the path is often not the one that the system's packages are for.
	for _, name := range []string{"/usr/bin/python3", "python3"} {
		python, err := exec.LookPath(name)
		if err == nil && a.command(python, "-c", "import django").Run() == nil {
			return a.command(python, append([]string{"-c", "import shop; shop.main()"}, args...)...), nil
		}
	}
	return nil, errors.New("no Python has Django; docs/testing.md says how to install it")
}

func serveDjango(a *App) (*exec.Cmd, error) { return a.django("serve", a.address()) }

func installDjango(a *App) error {
	if err := a.write("shop.py", djangoShop); err != nil {
		return err
	}
	cmd, err := a.django("install", User, Password)
	if err != nil {
		return err
	}
	return run(cmd)
}
