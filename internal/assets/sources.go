package assets

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"

	"gestalt/internal/progress"
)

// URL is one file on the web.
type URL struct {
	Address string
	Bytes   int64
}

// Size implements [Source].
func (u URL) Size() int64 { return u.Bytes }

// Fetch implements [Source].
func (u URL) Fetch(ctx context.Context, dir string, bar *progress.Bar) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.Address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", u.Address, response.Status)
	}
	return save(filepath.Join(dir, path.Base(u.Address)), io.TeeReader(io.LimitReader(response.Body, u.Bytes), bar))
}

// Embedded is one file from this binary, for libraries that want a path.
type Embedded struct {
	File string
	Data []byte
}

// Size implements [Source].
func (Embedded) Size() int64 { return 0 }

// Fetch implements [Source].
func (e Embedded) Fetch(_ context.Context, dir string, _ *progress.Bar) error {
	return save(filepath.Join(dir, e.File), bytes.NewReader(e.Data))
}
