// Package pause waits for a time, or until a context ends.
package pause

import (
	"context"
	"time"
)

// For returns the context's error if that ends first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
