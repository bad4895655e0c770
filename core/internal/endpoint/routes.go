package endpoint

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// The commands of the browser itself reach beyond one target, whichever session
// they come in. So only these are known, each with its guard.
var browserCommands = map[string]handler{
	"Browser.getVersion":          forwardAsItIs,
	"Browser.close":               closeBrowser,
	"Browser.getWindowForTarget":  taking(findWindow),
	"Browser.getWindowBounds":     taking(onOwnWindow),
	"Browser.setWindowBounds":     taking(onOwnWindow),
	"Browser.setContentsSize":     taking(onOwnWindow),
	"Browser.grantPermissions":    taking(setPermissions),
	"Browser.setPermission":       taking(setPermissions),
	"Browser.resetPermissions":    taking(inOwnContext),
	"Browser.cancelDownload":      taking(inOwnContext),
	"Browser.setDownloadBehavior": taking(directDownloads),
	"Page.setDownloadBehavior":    taking(directDownloads),
	"Storage.getCookies":          taking(inOwnContext),
	"Storage.setCookies":          taking(inOwnContext),
	"Storage.clearCookies":        taking(inOwnContext),
	"Emulation.getScreenInfos":    forwardAsItIs,
	"IO.read":                     forwardAsItIs,
	"IO.close":                    forwardAsItIs,
	"SystemInfo.getInfo":          forwardAsItIs,

	"Target.setDiscoverTargets":    forwardAsItIs,
	"Target.setAutoAttach":         taking(autoAttach),
	"Target.attachToTarget":        taking(attach),
	"Target.attachToBrowserTarget": forwardAsItIs,
	"Target.detachFromTarget":      forwardAsItIs,
	"Target.getTargets":            listTargets,
	"Target.getTargetInfo":         taking(onOwnTarget),
	"Target.activateTarget":        taking(onOwnTarget),
	"Target.createTarget":          inBackground(taking(openTab)),
	"Target.closeTarget":           taking(closeTarget),
	"Target.getBrowserContexts":    listContexts,
	"Target.createBrowserContext":  taking(createContext),
	"Target.disposeBrowserContext": inBackground(taking(disposeContext)),
	"Target.getDevToolsTarget":     taking(onOwnTarget),

	"Runtime.runIfWaitingForDebugger": inBackground(startTarget),
}

// targetDomains stay within the target that they are sent to, or its browser context.
var targetDomains = strings.Fields(`Accessibility Animation Audits Autofill CSS CacheStorage Console DOM DOMDebugger DOMSnapshot
	DOMStorage Debugger DeviceAccess DeviceOrientation Emulation EventBreakpoints FedCm Fetch HeapProfiler IndexedDB Inspector
	LayerTree Log Media Network Overlay Page Performance PerformanceTimeline Preload Profiler Runtime Schema Security
	ServiceWorker Storage WebAudio WebMCP`)

// targetCommands are those of targetDomains that need a guard, or are steps.
var targetCommands = map[string]handler{
	"Page.navigate":               taking(navigate),
	"Page.reload":                 inLane((*lane).reload),
	"Page.navigateToHistoryEntry": inLane((*lane).goInHistory),
	"Page.handleJavaScriptDialog": inLane((*lane).answerDialog),
	"Page.close":                  inLane((*lane).askToClose),
	"DOM.setFileInputFiles":       taking(upload),

	"Runtime.evaluate":                      taking(runScript),
	"Runtime.callFunctionOn":                taking(runScript),
	"Runtime.compileScript":                 taking(outsideOwnWorld),
	"Runtime.runScript":                     taking(outsideOwnWorld),
	"Runtime.addBinding":                    taking(outsideOwnWorld),
	"DOM.resolveNode":                       taking(outsideOwnWorld),
	"Page.createIsolatedWorld":              taking(outsideOwnWorld),
	"Page.addScriptToEvaluateOnNewDocument": taking(outsideOwnWorld),

	"Fetch.continueRequest":              taking(continueRequest),
	"Network.loadNetworkResource":        taking(loadResource),
	"Network.setRequestInterception":     notOffered,
	"Network.continueInterceptedRequest": notOffered,
	"Emulation.addScreen":                notOffered,
	"Emulation.updateScreen":             notOffered,
	"Emulation.removeScreen":             notOffered,
	"Emulation.setPrimaryScreen":         notOffered,
}

func handlerOf(cmd *command) handler {
	domain, _, _ := strings.Cut(cmd.Method, ".")
	switch {
	case browserCommands[cmd.Method] != nil:
		return browserCommands[cmd.Method]
	case domain == "Tracing":
		return trace
	case cmd.session.isBrowser:
		return notOffered
	case targetCommands[cmd.Method] != nil:
		return targetCommands[cmd.Method]
	case domain == "Input":
		return takeInput
	case domain == "WebAuthn":
		return usePasskeys
	case slices.Contains(targetDomains, domain):
		return forwardAsItIs
	}
	return notOffered
}

func notOffered(_ context.Context, cmd *command) error {
	return fault.New(fault.Forbidden, "The endpoint does not offer %.80s here: it could reach beyond the client's own tabs.", cmd.Method)
}
