package folder

import (
	"errors"
	"io/fs"
	"testing"

	"gestalt/internal/store/storetest"
)

func TestConformance(t *testing.T) { storetest.Run(t, Store(t.TempDir())) }

func TestKeysStayInsideTheFolder(t *testing.T) {
	if err := Store(t.TempDir()).Put(t.Context(), "../outside", nil); !errors.Is(err, fs.ErrInvalid) {
		t.Errorf("a key outside the folder gave %v", err)
	}
}
