package realapps

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
)

// Gitea has the users alice and bob, and the repository alice/garage with a
// README, three labels, a milestone and three issues. Sign in at /user/login.
var Gitea = Kind{Name: "gitea", install: installGitea, server: serveGitea, health: "/api/healthz"}

const giteaConfig = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]s
ROOT_URL = %[3]s/
LOCAL_ROOT_URL = http://127.0.0.1:%[2]s/
OFFLINE_MODE = true
DISABLE_SSH = true
GRACEFUL_HAMMER_TIME = 1ms
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
INTERNAL_TOKEN = only-for-tests-on-loopback
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// giteaData are calls of its API: a path and a body on each line.
const giteaData = `/admin/users {"username":"bob","email":"bob@example.test","password":"` + Password + `","must_change_password":false}
/user/repos {"name":"garage","description":"Parts and repairs","auto_init":true,"readme":"Default","default_branch":"main"}
/repos/alice/garage/labels {"name":"bug","color":"#ee0701"}
/repos/alice/garage/labels {"name":"question","color":"#cc317c"}
/repos/alice/garage/labels {"name":"urgent","color":"#fbca04"}
/repos/alice/garage/milestones {"title":"Spring service"}
/repos/alice/garage/issues {"title":"Brakes squeal when cold","body":"Heard on the first lap.","labels":[1]}
/repos/alice/garage/issues {"title":"Which oil do we use?","body":"The manual names two.","labels":[2]}
/repos/alice/garage/issues {"title":"Order wet tyres","body":"The quote is 1500 a set.","milestone":1}`

func (a *App) gitea(args ...string) (*exec.Cmd, error) {
	program, err := find("gitea")
	if err != nil {
		return nil, err
	}
	_, port, err := net.SplitHostPort(a.address())
	if err != nil {
		port = "0" // it has not been started yet
	}
	err = a.write("app.ini", fmt.Sprintf(giteaConfig, a.data(), port, a.URL))
	return a.command(program, append([]string{"--work-path", a.data(), "--config", a.data() + "/app.ini"}, args...)...), err
}

func serveGitea(a *App) (*exec.Cmd, error) { return a.gitea("web") }

func installGitea(a *App) error {
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", User, "--password", Password, "--email", "alice@example.test"},
	} {
		cmd, err := a.gitea(args...)
		if err != nil {
			return err
		}
		if err := run(cmd); err != nil {
			return err
		}
	}
	if err := a.start(); err != nil {
		return err
	}
	for line := range strings.Lines(giteaData) {
		path, body, _ := strings.Cut(line, " ")
		if err := a.postToGitea(path, body); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) postToGitea(path, body string) error {
	request, err := http.NewRequest(http.MethodPost, a.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(User, Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := a.front.Client().Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusCreated {
		return fmt.Errorf("POST %s: %s: %s", path, response.Status, answer)
	}
	return err
}
