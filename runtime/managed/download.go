package managed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"strings"
	"time"
)

const downloadPatience = 15 * time.Minute

// npmRegistry asks npm, which alone knows all the places where one is configured.
func npmRegistry(ctx context.Context) (string, error) {
	registry := cmp.Or(os.Getenv("npm_config_registry"), os.Getenv("NPM_CONFIG_REGISTRY"))
	if registry == "" {
		output, err := exec.CommandContext(ctx, "npm", "config", "get", "registry").Output()
		if err != nil {
			return "", fmt.Errorf("TypeScript comes from your npm registry, which npm could not name (%w); install npm, or set npm_config_registry", err)
		}
		registry = string(output)
	}
	return strings.TrimRight(registry, "/ \r\n") + "/", nil
}

// download trusts no server: what counts is the pinned hash.
func (a Asset) download(ctx context.Context, address string, progress io.Writer) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("its address is not a URL") // which may hold a password
	}
	request.Header.Set("Accept-Encoding", "identity")
	fmt.Fprintf(progress, "Downloading %s from %s\n", a.name(), request.URL.Host)
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", request.URL.Host, response.Status)
	}
	return a.read(io.TeeReader(response.Body, &meter{out: progress, size: cmp.Or(a.Size, max(response.ContentLength, 0), maxChosenSize)}))
}

func (a Asset) readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return a.read(file)
}

func (a Asset) read(in io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(in, cmp.Or(a.Size, maxChosenSize)+1))
	switch sum := fmt.Sprintf("%x", sha256.Sum256(content)); {
	case err != nil:
		return nil, err
	case a.Size == 0 && len(content) > maxChosenSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxChosenSize>>20)
	case a.Size != 0 && int64(len(content)) != a.Size:
		return nil, fmt.Errorf("its size is not the pinned %d bytes", a.Size)
	case sum != a.SHA256:
		return nil, fmt.Errorf("its SHA-256 is %s, not the expected %s", sum, a.SHA256)
	}
	return content, nil
}

func (a Asset) name() string { return path.Base(a.URL) }

// meter reports each quarter on a line, which suits a log as well as a terminal.
type meter struct {
	out        io.Writer
	size, done int64
}

func (m *meter) Write(data []byte) (int, error) {
	before := m.done * 4 / m.size
	if m.done += int64(len(data)); m.done*4/m.size > before {
		fmt.Fprintf(m.out, "  %d%%\n", min(m.done*4/m.size*25, 100))
	}
	return len(data), nil
}
