package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"gestalt/models"
)

// ErrNotHard means that screening found the hardening to have failed.
var ErrNotHard = errors.New("the hardening failed")

// OpenScreens returns a session for each of the screens, or none if there is an error.
func (o Options) OpenScreens(ctx context.Context) (sessions []*models.Session, err error) {
	runtime, err := models.Open(ctx, o.Cache, o.Device)
	for i := 0; i < len(o.Screens) && err == nil; i++ {
		sessions = append(sessions, nil)
		sessions[i], err = runtime.Forward(ctx, o.Screens[i].Rough(o.Device))
	}
	if err != nil {
		return nil, errors.Join(err, models.CloseAll(sessions))
	}
	return sessions, nil
}

// A Tally counts a screen's tries. It is safe for concurrent use.
type Tally struct {
	// Patience is how many tries one challenge may take on average. If it is 0, ten.
	Patience      int64
	tried, solved atomic.Int64
}

// Add returns [ErrNotHard] once that is exceeded, over at least six times as many tries.
func (t *Tally) Add(solved bool) error {
	if solved {
		t.solved.Add(1)
	}
	patience := cmp.Or(t.Patience, 10)
	if tried, solved := t.tried.Add(1), t.solved.Load(); tried >= 6*patience && patience*(tried-solved) < tried {
		return fmt.Errorf("%w: the screen solved %d of %d; try other fonts, styles or photos", ErrNotHard, solved, tried)
	}
	return nil
}
