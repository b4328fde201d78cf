// Package assetstest gives tests the real models and fonts.
package assetstest

import (
	"os"
	"testing"

	"gestalt/internal/assets"
)

// Cache returns the user's cache, so that each asset is downloaded once.
func Cache(t testing.TB) assets.Cache {
	t.Helper()
	cache, err := assets.OpenCache("", os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	return cache
}
