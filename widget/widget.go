// Package widget holds the browser widget. `npm run build` compiles src to
// dist, which is committed so that `go install` needs nothing but Go.
package widget

import (
	_ "embed"
	"net/http"
	"strings"
	"time"

	"gestalt/internal/challenge"
)

//go:embed dist/api.js
var script string

// Handler serves the widget's script.
func Handler() http.Handler {
	tag := `"` + challenge.Hash([]byte(script))[:16] + `"`
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "public, max-age=3600")
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(script))
	})
}
