package export

import "archive/zip"

func writeZip(j *Job) error {
	archive := zip.NewWriter(j.Out)
	for file := range j.Files() {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: j.Began}
		header.SetMode(0o600)
		if file.Compressed {
			header.Method = zip.Store
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(file.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}
