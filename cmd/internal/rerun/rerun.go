// Package rerun turns a file and the options of `pitwall replay` into a replay,
// in this process or in a running workbench.
package rerun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/cmd/internal/textfile"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Request says what to replay and how.
type Request struct {
	// Path is a recording or a Chrome DevTools Recorder file, unless Flow is set.
	Path        string
	Flow        *core.Flow
	Ignore      []string
	KeepGoing   bool
	From, Until int
	BaseURL     string
	Offline     bool
	Strict      bool
	Pick        bool
	Agent       core.AgentOptions

	OnlyPreviewedRisks bool
}

// Job is a replay that is ready to run. Close it when its pages are done with.
type Job struct {
	core.Replay
	recording *recordings.Recording
	shop      *shop.Shop
}

// Load reads the file, and starts a shop if it is a run of the demo.
func Load(req Request) (*Job, error) {
	j := &Job{Replay: core.Replay{
		From:      req.From,
		Until:     req.Until,
		BaseURL:   req.BaseURL,
		Offline:   req.Offline,
		Strict:    req.Strict,
		Pick:      req.Pick,
		Agent:     req.Agent,
		Flow:      req.Flow,
		Ignore:    req.Ignore,
		KeepGoing: req.KeepGoing,

		OnlyPreviewedRisks: req.OnlyPreviewedRisks,
	}}
	if req.Flow != nil {
		j.ID = req.Flow.Path
		return j, nil
	}
	if data := readRecorderFile(req.Path); data != nil {
		data, err := textfile.JSON(data)
		if err != nil {
			return nil, textfile.In(req.Path, err)
		}
		steps, err := recordings.ImportRecorder(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", req.Path, err)
		}
		j.ID = filepath.Base(req.Path)
		j.Steps = steps
		return j, nil
	}
	r, err := recordings.Open(req.Path)
	if err != nil {
		return nil, err
	}
	j.recording = r
	j.Blobs = r
	j.ID = r.Run().ID
	j.Steps = r.Steps()
	if r.Run().Labels[shop.Label] == "" || j.Offline {
		return j, nil
	}
	if j.BaseURL == "" {
		j.shop, err = shop.Start()
		if err != nil {
			return nil, errors.Join(err, j.Close())
		}
		j.BaseURL = j.shop.URL
	}
	secrets := map[string]core.Secret{}
	maps.Copy(secrets, j.Agent.Grants.Secrets)
	// The user's own secret of that name is for another site.
	secrets[shop.Secret] = core.Secret{Value: shop.Password, Origins: []string{j.BaseURL}}
	j.Agent.Grants.Secrets = secrets
	j.Agent.Labels = map[string]string{shop.Label: j.BaseURL}
	return j, nil
}

// readRecorderFile returns the content of a file that is meant as one JSON object, and is no log.
func readRecorderFile(path string) []byte {
	const largest = 32 << 20
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, largest))
	if err != nil || !isRecorderFile(filepath.Ext(path), data) {
		return nil
	}
	return data
}

func isRecorderFile(extension string, data []byte) bool {
	start, _ := textfile.Decode(data[:min(len(data), 4<<10)]) // a fault is reported once it is known to be one
	start = strings.TrimSpace(start)
	switch extension {
	case ".jsonl":
		return false
	case ".json":
		return start != ""
	}
	return strings.HasPrefix(start, "{")
}

// Close releases the recording and stops the shop.
func (j *Job) Close() (err error) {
	if j.recording != nil {
		err = j.recording.Close()
	}
	if j.shop != nil {
		err = errors.Join(err, j.shop.Close())
	}
	return err
}

// Op asks a workbench, as its human, to replay the Request in the command's Args.
const Op recordings.Op = "replay"

// Serve carries out an Op. keep takes charge of the job, whose shop must outlive
// the replay for anyone to go on from where it ended.
func Serve(ctx context.Context, w *core.Workbench, c recordings.Command, keep func(*Job)) (string, error) {
	var req Request
	if err := json.Unmarshal(c.Args, &req); err != nil {
		return "", err
	}
	job, err := Load(req)
	if err != nil {
		return "", err
	}
	defer keep(job)
	result, err := w.Replay(ctx, job.Replay)
	if err != nil {
		return "", err
	}
	answer, err := json.Marshal(result)
	return string(answer), err
}

// In has a workbench replay a file, and leave its tabs open.
func In(ctx context.Context, workbench recordings.Steerer, req Request) (result core.ReplayResult, err error) {
	req.Path, err = filepath.Abs(req.Path)
	if err != nil {
		return result, err
	}
	args, err := json.Marshal(req)
	if err != nil {
		return result, err
	}
	answer, err := workbench.Do(ctx, recordings.Command{Op: Op, Args: args})
	if err != nil {
		return result, err
	}
	err = json.Unmarshal([]byte(answer), &result)
	return result, err
}

// Hook is the screen's rerun key. The screen has asked about the risky steps.
// If it shows that workbench, the human can pick an element that is lost.
func Hook(workbench recordings.Steerer, grants core.Grants, shown bool) func(context.Context, string, int) error {
	return func(ctx context.Context, path string, until int) error {
		result, err := In(ctx, workbench, Request{Path: path, Until: until, Pick: shown, Agent: core.AgentOptions{Grants: grants}})
		if step := result.Divergence(); step != nil {
			return fmt.Errorf("step %d, %s: %s", step.N, step.Title, step.Differences[0])
		}
		return err
	}
}
