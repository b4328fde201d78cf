package assets

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gestalt/internal/challenge"
	"gestalt/internal/must"
)

func TestADownloadIsCheckedKeptAndCheckedAgain(t *testing.T) {
	content := "changed"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }))
	defer server.Close()
	var shown strings.Builder
	cache := Cache{Dir: t.TempDir(), Progress: &shown}
	asset := Asset{Name: "net", SHA256: challenge.Hash([]byte("weights")), Source: URL{server.URL + "/model.bin", 7}}
	fails := func(want string) {
		t.Helper()
		if _, err := cache.Get(t.Context(), asset); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("want %q in %v", want, err)
		}
	}

	fails("is pinned")
	if left := must.Get(os.ReadDir(cache.Dir)); len(left) > 0 {
		t.Errorf("a wrong download left %v", left)
	}
	content = "weights"
	dir := must.Get(cache.Get(t.Context(), asset))
	if !strings.Contains(shown.String(), "Downloading net") {
		t.Errorf("no progress in %q", shown.String())
	}
	server.Close()
	must.Get(cache.Get(t.Context(), asset))
	must.Do(os.WriteFile(filepath.Join(dir, "model.bin"), []byte("rotten"), 0o600))
	fails(dir)
	must.Do(os.RemoveAll(dir))
	fails("gestalt fetch")
}
