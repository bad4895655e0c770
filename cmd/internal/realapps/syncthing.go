package realapps

import (
	"fmt"
	"os/exec"
)

// Syncthing is a single-page application that polls without end. It has one
// folder, looks for no other device, and needs no sign-in.
var Syncthing = Kind{Name: "syncthing", install: installSyncthing, server: serveSyncthing, health: "/rest/noauth/health"}

// syncthingConfig turns off everything that would reach beyond this machine.
const syncthingConfig = `<configuration version="51">
  <folder id="manuals" label="Manuals" path="%s/manuals" fsWatcherEnabled="false" rescanIntervalS="3600"></folder>
  <gui enabled="true" tls="false"><address>127.0.0.1:0</address><user></user><theme>default</theme></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:0</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <startBrowser>false</startBrowser>
    <setLowPriority>false</setLowPriority>
  </options>
</configuration>
`

func serveSyncthing(a *App) (*exec.Cmd, error) {
	program, err := find("syncthing")
	if err != nil {
		return nil, err
	}
	return a.command(program, "serve", "--home", a.data(), "--gui-address", a.address(), "--no-browser", "--no-restart", "--no-upgrade"), nil
}

// installSyncthing starts it once, so that its key and id stay the same across resets.
func installSyncthing(a *App) error {
	if err := a.write("config.xml", fmt.Sprintf(syncthingConfig, a.data())); err != nil {
		return err
	}
	return a.start()
}
