// Package soak holds the soak test, which `make soak` runs: four agents make mixed
// calls on the real binary while faults are injected, and every reply is checked
// against what the site received and what was recorded.
package soak
