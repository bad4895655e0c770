package realapps

import "os/exec"

func dropRoot(*exec.Cmd) {}

func handOver(string) error { return nil }
