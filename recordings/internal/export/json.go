package export

import (
	"fmt"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

func writeJSON(j *Job) error {
	version, run, totals, steps := j.Public()
	fmt.Fprintf(j.Out, "{\n\"version\": %d,\n\"run\": %s,\n\"totals\": %s,\n\"steps\": [", version, digest.Quote(run), digest.Quote(totals))
	list := lines{out: j.Out}
	for _, step := range steps {
		list.add(digest.Quote(step))
	}
	fmt.Fprint(j.Out, "\n],\n\"blobs\": {")
	blobs := lines{out: j.Out}
	for _, id := range j.BlobIDs() {
		data := j.Blob(id)
		if data != nil {
			blobs.add(digest.Quote(id) + ": " + jsonBlob(data))
		}
	}
	fmt.Fprint(j.Out, "\n}\n}\n")
	return nil
}

func jsonBlob(data []byte) string {
	if utf8.Valid(data) {
		return digest.Quote(map[string]string{"text": string(data)})
	}
	return digest.Quote(map[string][]byte{"base64": data})
}
