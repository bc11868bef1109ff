package text

import (
	"bytes"
	"os"
)

// Saved is how a file lies on disk. Decoding hides that, and Odoo's loaders are particular about it.
type Saved struct {
	Raw []byte
	// Mark is the encoding of the file's byte order mark: UTF8, UTF16, or empty if it has none.
	Mark string
	// Declared is the encoding that an XML declaration or a Python coding line names, as written.
	Declared string
}

// The encodings that a byte order mark stands for.
const (
	UTF8  = "UTF-8"
	UTF16 = "UTF-16"
)

// ReadSaved reads a file without decoding it. It refuses what ReadFile refuses to open.
func ReadSaved(path string) (saved Saved, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return saved, err
	}
	var raw bytes.Buffer
	if err := readRaw(path, info, &raw); err != nil {
		return saved, err
	}
	return SavedAs(path, raw.Bytes()), nil
}

// SavedAs is what ReadSaved returns for a file that holds these bytes.
func SavedAs(path string, raw []byte) Saved {
	afterMark, marked := bytes.CutPrefix(raw, []byte("\ufeff"))
	saved := Saved{Raw: raw, Declared: declaredName(path, afterMark)}
	if marked {
		saved.Mark = UTF8
	} else if bytes.HasPrefix(saved.Raw, []byte("\xff\xfe")) || bytes.HasPrefix(saved.Raw, []byte("\xfe\xff")) {
		saved.Mark = UTF16
	}
	return saved
}
